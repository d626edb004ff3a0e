package certificate

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

func (e *encoder) formula(f *formulae.Formula) {
	if f.Op == formulae.OpTerm {
		e.term(f.Term)
		return
	}
	if path, ok := e.quote(f); ok {
		e.numbers(quotation, len(path))
		e.numbers(path...)
		return
	}
	outer := len(e.bound)
	switch e.numbers(int(f.Op)); f.Op {
	case formulae.OpVariable:
		e.variable(f.Term.Head())
	case formulae.OpCall:
		number, staged := e.number(f.Def)
		e.numbers(2*number + bit(staged))
	default:
		e.shaped(f, shapes[f.Op])
	}
	for _, part := range f.Parts {
		e.formula(part)
	}
	e.bound = e.bound[:outer]
}

func (e *encoder) shaped(f *formulae.Formula, s *shape) {
	if s.narrow {
		e.numbers(int(f.Width), bit(f.Signed))
	}
	if s.binder {
		e.numbers(len(f.Vars))
		for _, v := range f.Vars {
			e.numbers(int(v.Kind))
		}
		e.bound = append(e.bound, f.Vars...)
	}
	if s.term != nothing {
		e.term(f.Term)
	}
	if s.many != nothing {
		e.numbers(len(f.Parts))
	}
}

// quote returns the path to f, if it is a part of the block's precondition. Under
// a binder nothing is quoted, since that may bind the block's own variables anew.
func (e *encoder) quote(f *formulae.Formula) (path []int, ok bool) {
	if e.quoted == nil || len(e.bound) > 0 || !worthQuoting(f) {
		return nil, false
	}
	if e.paths == nil {
		e.paths = map[*formulae.Formula][]int{}
		e.survey(e.quoted, nil)
	}
	path, ok = e.paths[f]
	return path, ok
}

func worthQuoting(f *formulae.Formula) bool {
	return len(f.Parts) > 1 || len(f.Parts) == 1 && len(f.Body().Parts) > 0
}

func (e *encoder) survey(f *formulae.Formula, path []int) {
	e.paths[f] = path
	for i, part := range f.Parts {
		if f.Vars == nil && worthQuoting(part) {
			e.survey(part, append(slices.Clip(path), i))
		}
	}
}

func (e *encoder) term(t formulae.Term) {
	if t.IsRoot() {
		e.numbers(isRoot)
		return
	}
	nested := t.Base != nil && t.Base.Parent != nil
	e.numbers(bit(t.Head() != nil)*hasHead | bit(t.Offset != 0)*hasOffset | bit(len(t.Sum()) > 0)*hasSum | bit(nested)*hasParent)
	if t.Head() != nil {
		e.variable(t.Head())
	}
	if t.Offset != 0 {
		e.signed(t.Offset)
	}
	if len(t.Sum()) > 0 {
		e.numbers(len(t.Sum()))
	}
	for _, m := range t.Sum() {
		e.variable(m.Var)
		e.signed(m.Factor)
	}
	if nested {
		e.term(t.Parent())
	}
}

func (e *encoder) variable(v *formulae.Var) {
	for i, u := range slices.Backward(e.bound) {
		if u == v {
			e.numbers(i*origins + bound)
			return
		}
	}
	if v.Fresh {
		e.numbers(int(v.Index)*origins + fresh)
	} else if v.Constant && slices.Contains(e.atoms, v) {
		e.numbers(slices.Index(e.atoms, v)*origins + atom)
	} else if i := formulae.IndexOf(e.given, v); i >= 0 {
		e.numbers(i*origins + given)
	} else if annotation, ok := e.binderOf[v]; ok {
		blocks := e.blocksWith[annotation]
		after, _ := slices.BinarySearch(blocks, e.block+1)
		e.numbers(formulae.IndexOf(annotation.Body().Vars, v)*origins+annotated, blocks[max(after-1, 0)])
	} else if def, ok := e.paramOf[v]; ok {
		e.numbers(formulae.IndexOf(e.defs[def].Params, v)*origins+parameter, def)
	} else {
		e.stranger(v)
	}
}

func (e *encoder) stranger(v *formulae.Var) {
	i, met := e.strangers[v]
	if met {
		e.numbers(i*origins + stranger)
		return
	}
	if e.strangers == nil {
		e.strangers = map[*formulae.Var]int{}
	}
	i = len(e.strangers)
	e.numbers(i*origins+stranger, int(v.Kind))
	e.strangers[v] = i
}
