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
	p := new(parser)
	var drafts []*draft
	var unreadable []string
	for _, text := range texts {
		err := new(resolver).try(func() {
			c := p.scan(text)
			d := s.draft(&c)
			c.close()
			drafts = append(drafts, d)
		})
		if err != nil {
			errs = append(errs, err)
			unreadable = append(unreadable, leadingWord(SkipSpace(strings.TrimPrefix(text.Body, "def"))))
		}
	}
	for _, name := range unreadable {
		if s.defs[name] == nil {
			s.defs[name] = nil
		}
	}
	defs, more := s.define(drafts)
	return defs, append(errs, more...)
}

// A draft is a definition on its way.
type draft struct {
	resolver
	name   *token
	params piece[declaration]
	body   expression
	def    *formulae.Def
	err    *Error
}

// draft takes a definition from the cursor.
func (s *Scope) draft(c *cursor) *draft {
	head := definitions.read(c)
	d := &draft{resolver: resolver{Scope: s, parser: c.parser, defining: true}, name: head.at(&head.tree.Name)}
	if params := head.at(&head.tree.Params); params != nil && !params.isEmpty() {
		inside := c.enter(params)
		d.params = declarations.whole(&inside)
	}
	d.at, d.body = d.name, c.expression()
	// Until it is known better, and for good if it fails, a body is the one
	// that its users can least object to.
	d.def = &formulae.Def{Name: d.name.value, Pos: d.name.pos, Body: formulae.Any, Kind: formulae.KindType}
	return d
}

// step does some of the work, unless the draft has failed.
func (d *draft) step(work func()) {
	if d.err == nil {
		d.err = d.try(work)
	}
}

func (s *Scope) define(drafts []*draft) (defs []*formulae.Def, errs []*Error) {
	all := make([]*formulae.Def, len(drafts))
	for i, d := range drafts {
		all[i] = d.def
		d.step(d.enroll)
	}
	for _, d := range drafts {
		d.step(func() { d.def.Body = d.formula(d.body) })
	}

	calls := newCallGraph(all)
	calls.inferKinds()
	for i, call := range calls.negativeRecursion() {
		drafts[i].step(func() {
			panic(errorAt(drafts[i].name, NotPositive, `%s recurs to the left of "-o" or inside "[G in F]", by way of %s`,
				Quote(all[i].Name), Quote(call.Def.Name)))
		})
	}
	calleesFirst := make([]*formulae.Def, len(all))
	for n, i := range calls.order {
		calleesFirst[n] = all[i]
	}
	s.filler.Learn(calleesFirst...)
	for _, i := range calls.order {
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

// enroll adds the definition's name and parameters to the scope.
func (d *draft) enroll() {
	name := d.name
	if IsKeyword(name.value) {
		panic(errorAt(name, ReservedName, "%s is a keyword, and cannot name a definition", Quote(name.value)))
	}
	earlier := d.defs[name.value]
	if earlier == nil {
		d.defs[name.value] = nil // in case the parameters are faulty
	} else if !slices.Contains(d.dialect.Defs, earlier) {
		panic(duplicate(name, earlier.Pos))
	}
	d.def.Params = d.declare(d.params)
	d.defs[name.value] = cmp.Or(earlier, d.def)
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
		panic(errorAt(d.name, Duplicate, "the machine already has a different definition: %s", printer.Def(known)))
	}
}
