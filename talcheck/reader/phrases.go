package reader

import (
	"context"
	"sync"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
)

// A wording is all that the meaning of an annotation, a header or a hint depends on.
type wording struct {
	kind   itemKind
	text   string  // empty in the label of a plain main
	outer  *phrase // whose variables it may mention, or nil
	target *phrase // of a withItem
}

// A phrase is a distinct wording, which is parsed once.
type phrase struct {
	wording
	first formulae.Pos

	codeType *formulae.Formula // nil if it is a hint, or was not read
	contract *machine.Contract
	proc     *proc
	hint     machine.Hint
	err      error

	// Few phrases need these, which are made when one does.
	scoping sync.Once
	inner   *syntax.Scope // for what belongs to it
	bound   *syntax.Scope // for the witnesses of a jump to it
}

// An occurrence is a phrase at a position. The zero occurrence is none.
type occurrence struct {
	*phrase
	pos formulae.Pos
}

type phrases struct {
	known map[wording]*phrase
	// Closed annotations come first, then those of local labels, then hints.
	stages [3][]*phrase
	// apart has each occurrence read by itself, so that it gets its own declarations.
	apart bool
}

func (ps *phrases) add(kind itemKind, text syntax.Text, outer, target *phrase) occurrence {
	w := wording{kind, text.Body, outer, target}
	p := ps.known[w]
	if p == nil || ps.apart {
		p = &phrase{wording: w, first: text.Pos}
		stage := 0
		if kind != labelItem && kind != procItem {
			stage = 2
		} else if outer != nil {
			stage = 1
		}
		if ps.known == nil {
			ps.known = map[wording]*phrase{}
		}
		ps.known[w], ps.stages[stage] = p, append(ps.stages[stage], p)
	}
	return occurrence{p, text.Pos}
}

// annotate reads the phrases, and gives them to their blocks and hints.
func (l *linker) annotate(ctx context.Context) faults {
	read := func(p *phrase) { p.err = p.read(l.program, l.scope) }
	for _, stage := range l.phrases.stages {
		inParallel(ctx, stage, func() func(*phrase) { return read })
	}
	var typeFaults, hintFaults faults
	for i, o := range l.types {
		if o.phrase != nil {
			l.program.Blocks[i].Type, l.program.Blocks[i].Contract = o.codeType, o.contract
			l.report(o, &typeFaults)
		}
	}
	for _, o := range l.hints {
		l.program.Hints = append(l.program.Hints, o.hint)
		l.report(o, &hintFaults)
	}
	return append(typeFaults, hintFaults...)
}

// report gives an occurrence the error and the notes of its phrase's first.
func (l *linker) report(o occurrence, list *faults) {
	if o.err != nil {
		list.addSyntax(o.err, o.pos-o.first)
	}
	l.notes.Repeat(syntax.Text{Pos: o.pos, Body: o.text}, o.first)
}

// read finds p's meaning. It passes over p if a phrase that it needs is faulty.
func (p *phrase) read(program *machine.Program, global *syntax.Scope) (err error) {
	if p.outer != nil && p.outer.codeType == nil {
		return nil
	}
	scope := p.scope(global)
	text := syntax.Text{Pos: p.first, Body: p.text}
	switch p.kind {
	case labelItem:
		if p.text == "" {
			p.codeType = program.Entry()
		} else {
			p.codeType, err = scope.CodeType(text)
		}
	case procItem:
		err = p.readHeader(program.Set, scope, text)
	default:
		p.hint, err = p.readHint(global, scope, text)
	}
	return err
}

// scope returns the scope in which p is read.
func (p *phrase) scope(global *syntax.Scope) *syntax.Scope {
	if p.outer == nil {
		return global
	}
	return p.outer.withScopes(global).inner
}

func (p *phrase) withScopes(global *syntax.Scope) *phrase {
	p.scoping.Do(func() {
		p.bound = p.scope(global).Bind(binder(p.codeType))
		if p.inner = p.bound; p.proc != nil {
			p.inner = global.Imply(p.proc.hiddenNames()).Bind(binder(p.codeType)[len(p.proc.hidden):])
		}
	})
	return p
}

func (p *phrase) readHeader(set *machine.InstructionSet, scope *syntax.Scope, text syntax.Text) error {
	signature, err := scope.Signature(text)
	if err != nil || set.Convention == nil {
		return err
	}
	return syntax.Within64Bits(text.Pos, func() {
		proc := desugar(set, scope.Filler(), signature)
		p.proc, p.codeType, proc.codeType.Pos = &proc, proc.codeType, p.first
		p.contract = &machine.Contract{Requires: signature.Requires, Ensures: signature.Ensures, Stack: signature.Stack}
	})
}

func (p *phrase) readHint(global, scope *syntax.Scope, text syntax.Text) (hint machine.Hint, err error) {
	switch p.kind {
	case assertItem:
		codeType, err := scope.CodeType(text)
		if err != nil {
			return hint, err
		}
		return machine.Hint{Kind: machine.Assert, Formula: codeType.Body()}, nil
	case withItem:
		if p.target == nil || p.target.codeType == nil {
			return hint, nil
		}
		witnesses, err := scope.Witnesses(text, p.target.withScopes(global).bound)
		for _, w := range witnesses {
			hint.Witnesses = append(hint.Witnesses, machine.Witness(w))
		}
		hint.Kind = machine.Instantiate
		return hint, err
	case shareItem:
		ref, err := scope.Share(text)
		return machine.Hint{Kind: machine.Share, Formula: ref}, err
	case foldItem:
		hint.Kind = machine.Fold
	case unfoldItem:
		hint.Kind = machine.Unfold
	}
	if hint.Formula, err = scope.Formula(text); err == nil && hint.Formula.Op != formulae.OpCall {
		err = &syntax.Error{Fault: syntax.WrongKind, Pos: text.Pos, Message: "only the use of a definition can be folded or unfolded"}
	}
	return hint, err
}
