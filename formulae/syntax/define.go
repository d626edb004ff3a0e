package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
)

// Define reads all the definitions of a program, which may use each other in
// any order, and adds them to the scope. It returns those that are new, and at
// most one error for each.
func (s *Scope) Define(texts []Text) (defs []*formulae.Def, errs []*Error) {
	var trees []*definition
	var unreadable []string
	for _, text := range texts {
		if err := new(resolver).try(func() { trees = append(trees, parse[definition](text)) }); err != nil {
			errs = append(errs, err)
			unreadable = append(unreadable, leadingWord(SkipSpace(strings.TrimPrefix(text.Body, "def"))))
		}
	}
	for _, name := range unreadable {
		if s.defs[name] == nil {
			s.defs[name] = nil
		}
	}
	defs, more := s.define(trees)
	return defs, append(errs, more...)
}

// A draft is a definition on its way.
type draft struct {
	resolver
	tree *definition
	def  *formulae.Def
	err  *Error
}

// step does some of the work, unless the draft has failed.
func (d *draft) step(work func()) {
	if d.err == nil {
		d.err = d.try(work)
	}
}

func (s *Scope) define(trees []*definition) (defs []*formulae.Def, errs []*Error) {
	drafts := make([]*draft, len(trees))
	all := make([]*formulae.Def, len(trees))
	for i, tree := range trees {
		// Until it is known better, and for good if it fails, a body is the
		// one that its users can least object to.
		all[i] = &formulae.Def{Name: tree.Name.Value, Pos: pos(tree.Name), Body: formulae.Any, Kind: formulae.KindType}
		d := &draft{resolver: resolver{Scope: s}, tree: tree, def: all[i]}
		d.step(d.declare)
		drafts[i] = d
	}
	for _, d := range drafts {
		d.step(func() { d.def.Body = d.formula(d.tree.Body) })
	}

	graph := newCallGraph(all)
	graph.inferKinds()
	for i, call := range graph.negativeRecursion() {
		drafts[i].step(func() {
			panic(errorAt(trees[i].Name, NotPositive, `%s recurs to the left of "-o" or inside "[G in F]", by way of %s`,
				Quote(all[i].Name), Quote(call.Def.Name)))
		})
	}
	calleesFirst := make([]*formulae.Def, len(all))
	for n, i := range graph.order {
		calleesFirst[n] = all[i]
	}
	s.filler.Learn(calleesFirst...)
	for _, i := range graph.order {
		drafts[i].step(drafts[i].finish)
	}

	for _, d := range drafts {
		if d.step(d.checkRestated); d.err != nil {
			errs = append(errs, d.err)
		} else if s.defs[d.def.Name] == d.def {
			defs = append(defs, d.def)
		}
	}
	// An echo never hides its cause.
	slices.SortStableFunc(errs, func(a, b *Error) int { return cmp.Compare(a.Fault/Echo, b.Fault/Echo) })
	return defs, errs
}

// declare adds the definition's name and parameters to the scope.
func (d *draft) declare() {
	name := d.tree.Name
	if formulae.Reserved(name.Value, formulae.KindFormula) || isReserve(name.Value) || slices.Contains(constructors, name.Value) {
		panic(errorAt(name, ReservedName, "%s is a keyword, and cannot name a definition", Quote(name.Value)))
	}
	earlier := d.defs[name.Value]
	if earlier == nil {
		d.defs[name.Value] = nil // in case the parameters are faulty
	} else if !slices.Contains(d.dialect.Defs, earlier) {
		panic(duplicate(name, earlier.Pos))
	}
	d.def.Params = d.bind(d.tree.Params)
	d.defs[name.Value] = cmp.Or(earlier, d.def)
}

// checkRestated lets a program repeat one of its machine's definitions exactly.
func (d *draft) checkRestated() {
	known := d.defs[d.def.Name]
	if known == d.def {
		return
	}
	if len(known.Params) != len(d.def.Params) ||
		!formulae.Forall(known.Params, known.Body).Equal(formulae.Forall(d.def.Params, d.def.Body)) {
		printer := formulae.Printer{Dialect: d.dialect}
		panic(errorAt(d.tree.Name, Duplicate, "the machine already has a different definition: %s", printer.Def(known)))
	}
}
