package codegen

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/talcheck/build"
)

// An attempt is the test of one rule. A test that fails after i fields have been
// pushed goes to misses[i], which pops them on the way to the next rule.
type attempt struct {
	*frame
	start  slot
	misses []build.Label
	tagged bool // the next subject is known to be of its pattern's variant
}

// A choice is a match that is being emitted.
type choice struct {
	*frame
	*ir.Exp
	subjects []slot
	depth    slot // before the subjects
	tail     bool
	join     build.Label
	joined   bool
}

// match tries rules in turn, up to the first that cannot fail.
func (fr *frame) match(e *ir.Exp, tail bool) {
	c := choice{frame: fr, Exp: e, depth: fr.depth(), tail: tail, join: fr.newLabel("join")}
	c.subjects = fr.slotsOf(e.Args)
	for rules, failing := e.Rules, true; failing; {
		if n := switchable(e, rules); n > 0 {
			c.switchOn(rules[:n])
			rules = rules[n:]
		} else {
			failing, rules = c.try(rules[0], nil), rules[1:]
		}
	}
	if fr.forget(c.depth); c.joined {
		fr.place(c.join, fr.typeOf(e.Type, e.Regions))
	}
}

// try emits a rule, and reports whether it may fail and run on. If variant is
// set, it is the type of the first subject, whose tag has been tested.
func (c *choice) try(rule ir.Rule, variant *formulae.Formula) (failing bool) {
	a := attempt{frame: c.frame, start: c.frame.depth()}
	for i, p := range rule.Patterns {
		a.tagged = i == 0 && variant != nil
		a.test(p, c.subjects[i], c.Args[i].Type, c.Args[i].Regions)
	}
	c.exp(rule.Body, c.tail)
	kept := c.frame.cells[:a.start]
	if !c.tail && rule.Body.Op != ir.Stop {
		c.dropTo(c.depth)
	}
	if a.misses == nil && variant == nil {
		return false
	}
	c.goOn(c.join, c.tail)
	c.frame.cells, c.joined = kept, !c.tail
	if a.misses != nil {
		c.knowing(variant, a.placeMisses)
	}
	return a.misses != nil
}

// knowing has labels placed that give the first subject the type of a variant, unless that is nil.
func (c *choice) knowing(variant *formulae.Formula, place func()) {
	if variant != nil {
		subject, cells := c.subjects[0], c.frame.cells
		defer func(whole cell) { c.frame.cells[subject] = whole }(cells[subject])
		cells[subject].Formula = variant
	}
	place()
}

func (a *attempt) test(p *ir.Pattern, subject slot, t *ir.Type, regions []*ir.Region) {
	if p.Var != nil {
		a.vars[p.Var] = subject
	}
	switch p.Test {
	case ir.IsConstant:
		a.load(subject)
		if t == ir.Word {
			a.Emit(minikam.Immed2(p.Value), minikam.Eq(), minikam.Bz(a.miss()))
		} else {
			a.Emit(minikam.Immed2(0), minikam.Same(), minikam.Bz(a.miss()))
		}
	case ir.IsVariant:
		a.testVariant(p, subject, t, regions)
	}
}

func (a *attempt) testVariant(p *ir.Pattern, subject slot, t *ir.Type, regions []*ir.Region) {
	loaded, first := false, 0
	load := func() {
		if !loaded {
			a.load(subject)
		}
		loaded = false
	}
	tested := a.tagged
	if a.tagged = false; t.Nullable && !tested {
		load()
		a.Emit(minikam.Bz(a.miss()))
		loaded = true
	}
	if t.Tagged() {
		if first = 1; !tested {
			load()
			a.Emit(minikam.Select(0), minikam.Immed2(p.Value), minikam.Eq(), minikam.Bz(a.miss()))
		}
	}
	for i, f := range t.Variants[p.Value] {
		if part := p.Fields[i]; part.Test != ir.Anything || part.Var != nil && part.Var.Used {
			load()
			a.Emit(minikam.Select(first + i))
			a.test(part, a.push(a.typeOf(f.Type, f.Of(regions))), f.Type, f.Of(regions))
		}
	}
}

func (a *attempt) miss() build.Label {
	pushed := int(a.depth() - a.start)
	for len(a.misses) <= pushed {
		a.misses = append(a.misses, nil)
	}
	if a.misses[pushed] == nil {
		a.misses[pushed] = a.newLabel("miss")
	}
	return a.misses[pushed]
}

func (a *attempt) placeMisses() {
	for range a.misses[1:] {
		a.grow(formulae.Any)
	}
	for pushed, label := range slices.Backward(a.misses) {
		if label != nil {
			a.place(label, nil)
		}
		if pushed > 0 {
			a.pop()
		}
	}
}
