// Package infer proposes annotations for labels that have none. It is not
// trusted: the checker checks what it proposes like any other annotation.
//
// It runs the checker's own typing over a unit, and watches the formulae that
// arrive at a label. The annotation starts as the first of them, and is weakened
// to include each later one until none adds anything: memory cell by cell
// (join.go), integers to a lattice that captures linear equalities and strides
// (lattice.go), and facts to the bounds that hold of both (bounds.go).
package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
)

// An Effort says how hard inference tries. Each is worth trying when the
// annotations of the one before prove too weak.
type Effort struct {
	maxPaths int  // that the checker follows to one label
	maxCases int  // in one annotation
	window   int  // see thresholds
	thorough bool // whether bounds may take the arithmetic solver to prove
	peel     bool // whether a loop's first round is a case of its own
}

// Efforts lists them, the cheapest first.
var Efforts = []Effort{
	{maxPaths: 4, maxCases: 2, window: 2},
	{maxPaths: 32, maxCases: 8, window: 8, thorough: true},
	{maxPaths: 256, maxCases: 8, window: 8, thorough: true, peel: true},
}

// An Inferrer annotates units, one at a time.
type Inferrer struct {
	written *machine.Program // as its author annotated it
	typist  *typing.Typist   // of the program that gets the annotations
	prover  *proofs.Prover
	scratch logic.Memory // for what a sketch implies

	effort     Effort
	relate     bool // whether to look for relations that no fact states
	thresholds []int64
	filled     map[logic.Line]formulae.Term // see rejoin
	labels     map[int]*label
	earliest   int          // the first label that the last run has made stale
	fault      formulae.Pos // the earliest fault of the present run, or 0
}

// A label is one that is getting an annotation.
type label struct {
	scope []*formulae.Var
	cases []*sketch
	stale bool // whether its code has yet to be run from the present annotation
	joins int
}

// maxJoins bounds how often one annotation changes.
const maxJoins = 200

// New returns an Inferrer that adds annotations to annotated, a copy of written
// with blocks of its own.
func New(written, annotated *machine.Program, theorems []*logic.Theorem) *Inferrer {
	in := &Inferrer{written: written, typist: typing.NewAnnotated(written, annotated), scratch: logic.NewMemory(written.Set.Dialect)}
	in.prover = proofs.New(in.typist.Context)
	in.prover.Theorems = theorems
	proofs.New(in.scratch.Context)
	in.typist.Guide, in.typist.Visit = guide{in}, in.visit
	in.typist.Report = func(f *typing.Fault) {
		if in.fault == 0 || f.At.Pos < in.fault {
			in.fault = f.At.Pos
		}
	}
	return in
}

// Needed reports whether a unit has labels that need an annotation.
func Needed(p *machine.Program, u Unit) bool { return cuts(p, u, fewPaths) != nil }

// fewPaths is as many as are quicker to follow than to join.
const fewPaths = 24

// Annotate replaces the inferred annotations of a unit. Like a proof, it panics
// when it runs out of fuel or meets a huge constant.
func (in *Inferrer) Annotate(u Unit, effort Effort, fuel int) {
	blocks := in.typist.Program.Blocks
	for block := u.First; block < u.End; block++ {
		if in.written.Blocks[block].Type == nil {
			blocks[block].Type = nil
		}
	}
	order := cuts(in.written, u, effort.maxPaths)
	in.effort, in.thresholds, in.labels = effort, thresholds(in.written, u, effort.window), map[int]*label{}
	in.relate = effort.thorough || hasLoop(in.written, u)
	var owner *machine.Block
	for block, rest := u.First, order; len(rest) > 0; block++ {
		b := &in.written.Blocks[block]
		if b.Type != nil && !isLocal(b) {
			owner = b
		}
		if block == rest[0] {
			if in.labels[block], rest = (&label{}), rest[1:]; isLocal(b) {
				in.labels[block].scope = Scope(owner)
			}
		}
	}
	in.typist.Fuel, in.scratch.Fuel = fuel, fuel
	for block := u.First; block < u.End && order != nil; block++ {
		if in.written.Blocks[block].Type != nil {
			in.run(block)
		}
	}
	// The earliest label goes first, so that a loop settles before what follows it.
	for i := 0; i < len(order); {
		l := in.labels[order[i]]
		if !l.stale {
			i++
			continue
		}
		l.stale, in.earliest = false, order[i]
		in.run(order[i])
		i, _ = slices.BinarySearch(order, in.earliest)
	}
}

func (in *Inferrer) run(block int) {
	in.fault = 0
	in.prover.Reset()
	in.typist.Block(block)
}

// visit ends each path at a label that is getting an annotation.
func (in *Inferrer) visit(at typing.Point) bool {
	if at.Index != typing.Arriving || in.labels[at.Block] == nil {
		return in.fault == 0 || at.Pos < in.fault
	}
	l, b := in.labels[at.Block], &in.typist.Program.Blocks[at.Block]
	if l.joins < maxJoins && in.flush() && !(in.effort.thorough && in.prover.Contradictory()) && in.arrive(l, at.Pos > b.Pos) {
		b.Type, l.stale, in.earliest = l.annotation(), true, min(in.earliest, at.Block)
		l.joins++
	}
	in.typist.Stop()
	return false
}

// flush puts the registers into the typist's formula, if it owns them all.
func (in *Inferrer) flush() (ok bool) {
	defer func() {
		if r := recover(); r != nil {
			if _, isFault := r.(*typing.Fault); !isFault {
				panic(r)
			}
		}
	}()
	in.typist.Flush()
	return true
}

// arrive weakens a label's cases to include the typist's formula, and reports
// whether any changed.
func (in *Inferrer) arrive(l *label, backward bool) (changed bool) {
	in.normalize(l.scope)
	for _, lossy := range [...]bool{false, true} {
		if lossy && in.effort.thorough && len(l.cases) < in.effort.maxCases {
			break
		}
		for i, old := range l.cases {
			if in.effort.peel && !lossy && old.backward != backward {
				continue
			}
			mark := in.typist.Mark()
			joined := in.join(old, l.scope, backward, lossy)
			in.typist.Undo(mark)
			if joined != nil {
				l.cases[i] = joined
				return joined != old
			}
		}
	}
	if len(l.cases) == in.effort.maxCases {
		return false
	}
	first := in.sketch(l.scope)
	first.backward, l.cases = backward, append(l.cases, first)
	return true
}

func (l *label) annotation() *formulae.Formula {
	cases := make([]*formulae.Formula, len(l.cases))
	for i, s := range l.cases {
		cases[i] = s.formula()
	}
	return formulae.Code(formulae.Choice(cases...))
}

// A guide is the prover, but takes jumps on trust: the checker will prove them.
type guide struct{ *Inferrer }

func (g guide) Answer(r typing.Request) logic.Line {
	if r.Kind == typing.Prove && g.typist.Hole() == nil {
		g.typist.Stop()
		return 0
	}
	return g.prover.Answer(r)
}
