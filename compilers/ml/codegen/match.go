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
}

// match tries rules in turn, up to the first that cannot fail.
func (fr *frame) match(e *ir.Exp, tail bool) {
	depth, join, joined := fr.depth(), fr.newLabel("join"), false
	subjects := fr.slotsOf(e.Args)
	for _, rule := range e.Rules {
		a := attempt{frame: fr, start: fr.depth()}
		for i, p := range rule.Patterns {
			a.test(p, subjects[i], e.Args[i].Type, e.Args[i].Regions)
		}
		fr.exp(rule.Body, tail)
		kept := fr.cells[:a.start]
		if !tail && rule.Body.Op != ir.Stop {
			fr.dropTo(depth)
		}
		if a.misses == nil {
			break
		}
		fr.goOn(join, tail)
		fr.cells, joined = kept, !tail
		a.placeMisses()
	}
	if fr.forget(depth); joined {
		fr.place(join, fr.typeOf(e.Type, e.Regions))
	}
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
	if t.Nullable {
		load()
		a.Emit(minikam.Bz(a.miss()))
		loaded = true
	}
	if t.Tagged() {
		load()
		a.Emit(minikam.Select(0), minikam.Immed2(p.Value), minikam.Eq(), minikam.Bz(a.miss()))
		first = 1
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
