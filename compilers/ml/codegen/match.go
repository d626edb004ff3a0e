package codegen

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/talcheck/build"
)

// A choice is a match that is being emitted.
type choice struct {
	*frame
	base   slot // the depth before its subjects
	tail   bool
	join   build.Label
	joined bool
	nested int // in how many switches the rules at hand are
}

// A subject is a value that patterns are tried on.
type subject struct {
	*ir.Type
	regions []*ir.Region
	slot    slot
}

// An attempt is the test of one rule. A test that fails after i cells have been
// pushed goes to misses[i], which pops them on the way to the next rule.
type attempt struct {
	*frame
	start  slot
	misses []build.Label
}

func (fr *frame) match(e *ir.Exp, tail bool) {
	c := choice{frame: fr, base: fr.depth(), tail: tail, join: fr.newLabel("join")}
	var subjects []subject
	for i, s := range fr.slotsOf(e.Args) {
		subjects = append(subjects, subject{e.Args[i].Type, e.Args[i].Regions, s})
	}
	c.tryAll(subjects, e.Rules)
	if fr.forget(c.base); c.joined {
		fr.place(c.join, fr.typeOf(e.Type, e.Regions))
	}
}

// tryAll emits rules up to the first that cannot fail, and reports whether all may fail and run on.
func (c *choice) tryAll(subjects []subject, rules []ir.Rule) (failing bool) {
	for len(rules) > 0 {
		column, n := switchable(rules)
		if n > 0 {
			c.nested++
			c.switchOn(subjects, column, rules[:n])
			c.nested--
		} else if !c.try(subjects, rules[0]) {
			return false
		}
		rules = rules[max(n, 1):]
	}
	return true
}

// try emits a rule, and reports whether it may fail and run on.
func (c *choice) try(subjects []subject, rule ir.Rule) (failing bool) {
	a := attempt{frame: c.frame, start: c.depth()}
	for i, p := range rule.Patterns {
		a.test(p, subjects[i])
	}
	c.exp(rule.Body, c.tail)
	kept := c.cells[:a.start]
	if !c.tail && rule.Body.Op != ir.Stop {
		c.dropTo(c.base)
	}
	if a.misses == nil && c.nested == 0 {
		return false
	}
	c.goOn(c.join, c.tail)
	c.cells, c.joined = kept, !c.tail
	if a.misses != nil {
		a.placeMisses()
	}
	return a.misses != nil
}

func (fr *frame) bind(p *ir.Pattern, s subject) {
	if p.Var != nil {
		fr.vars[p.Var] = s.slot
	}
}

// testable copies a subject that may lie in an array, since the checker learns
// nothing about such a cell from a test of its value.
func (fr *frame) testable(s subject) subject {
	if fr.deep && (s.Nullable || s.Tagged()) {
		s.slot = fr.pushCopy(s.slot)
	}
	return s
}

// pushField pushes a field of the subject, which is in acc1.
func (fr *frame) pushField(s subject, variant int64, i int) subject {
	f := s.Variants[variant][i]
	if s.Tagged() {
		i++
	}
	fr.Emit(minikam.Select(i))
	regions := f.Of(s.regions)
	return subject{f.Type, regions, fr.push(fr.typeOf(f.Type, regions))}
}

func (a *attempt) test(p *ir.Pattern, s subject) {
	if a.bind(p, s); p.Test == ir.Anything {
		return
	}
	if a.sumUp(); p.Test == ir.IsVariant {
		a.testVariant(p, a.testable(s))
		return
	}
	a.load(s.slot)
	if s.Type == ir.Word {
		a.Emit(minikam.Immed2(p.Value), minikam.Eq(), minikam.Bz(a.miss()))
	} else {
		a.Emit(minikam.Immed2(0), minikam.Same(), minikam.Bz(a.miss()))
	}
}

func (a *attempt) testVariant(p *ir.Pattern, s subject) {
	loaded := false
	load := func() {
		if !loaded {
			a.load(s.slot)
		}
		loaded = false
	}
	if s.Nullable {
		load()
		a.Emit(minikam.Bz(a.miss()))
		loaded = true
	}
	if s.Tagged() {
		load()
		a.Emit(minikam.Select(0), minikam.Immed2(p.Value), minikam.Eq(), minikam.Bz(a.miss()))
	}
	var parts []*ir.Pattern
	var fields []subject
	for i, part := range p.Fields {
		if part.Matters() {
			load()
			parts, fields = append(parts, part), append(fields, a.pushField(s, p.Value, i))
		}
	}
	for i, part := range parts {
		a.test(part, fields[i])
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
			a.popTo(a.start + slot(pushed))
			a.place(label, nil)
		}
	}
	a.popTo(a.start)
}
