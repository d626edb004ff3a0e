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
	oracles [2]oracle    // for the typist's context, and for scratch

	// Room that each join reuses:
	lines      []logic.Line
	entries    []entry
	candidates []bound
	exported   [2][]bound

	flow       flow
	effort     Effort
	relate     bool                         // whether to look for relations that no fact states
	thresholds []int64                      // of the label that is being weakened
	filled     map[logic.Line]formulae.Term // see rejoin
	labels     map[int]*label

	// Of the present run:
	from     int          // the block
	settling bool         // whether it keeps to that block's nest of loops, or else to the ways out
	earliest int          // the least rank of the labels that it has made stale
	fault    formulae.Pos // its earliest, or 0
}

// A label is one that is getting an annotation.
type label struct {
	block, rank int
	scope       []*formulae.Var
	thresholds  []int64
	cases       []*sketch
	stale       bool // whether its cases have changed since its code was run
	leaves      bool // whether that code can leave its nest of loops
	joins       int
}

// maxJoins bounds how often one annotation changes.
const maxJoins = 200

// New returns an Inferrer that adds annotations to annotated, a copy of written
// with blocks of its own.
func New(written, annotated *machine.Program, theorems []*logic.Theorem) *Inferrer {
	in := &Inferrer{written: written, typist: typing.NewAnnotated(written, annotated), scratch: logic.NewMemory(written.Set.Dialect),
		filled: map[logic.Line]formulae.Term{}}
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
func Needed(p *machine.Program, u Unit) bool {
	if !slices.ContainsFunc(p.Blocks[u.First:u.End], func(b machine.Block) bool { return b.Type == nil }) {
		return false
	}
	f := newFlow(p, u)
	return f.cuts(fewPaths) != nil
}

// fewPaths is as many as are quicker to follow than to join.
const fewPaths = 24

// Beyond its budget, inference earns steps for each instruction as it comes to it. It can save
// only so many, or a long unit that is hopeless from its start would take long to give up.
const stepsPerInstruction, mostSaved = 20_000, 20_000_000

// Annotate replaces the inferred annotations of a unit. Like a proof, it panics
// when it runs out of fuel or meets a huge constant.
func (in *Inferrer) Annotate(u Unit, effort Effort, budget int) {
	blocks := in.typist.Program.Blocks
	for block := u.First; block < u.End; block++ {
		if in.written.Blocks[block].Type == nil {
			blocks[block].Type = nil
		}
	}
	in.flow, in.effort, in.labels = newFlow(in.written, u), effort, map[int]*label{}
	in.relate = effort.thorough || in.flow.order != nil
	var labels []*label
	for rank, block := range in.flow.cuts(effort.maxPaths) {
		labels = append(labels, &label{block: block, rank: rank, thresholds: in.flow.thresholds(block, effort.window)})
		in.labels[block] = labels[rank]
	}
	instructions := in.flow.instructions(0, u.End-u.First)
	saved := budget + min(stepsPerInstruction*instructions, mostSaved+stepsPerInstruction*instructions/100)
	in.typist.Fuel, in.scratch.Fuel = saved, saved
	var owner *machine.Block
	for block := u.First; block < u.End; block++ {
		if b := &in.written.Blocks[block]; b.Type != nil && !isLocal(b) {
			owner = b
		} else if l := in.labels[block]; l != nil && isLocal(b) {
			l.scope = Scope(owner)
		}
	}
	for block := u.First; block < u.End && labels != nil; block++ {
		if in.written.Blocks[block].Type != nil {
			in.run(block, false)
		}
	}
	// What follows a nest of loops hears of it only when it has settled.
	for done := 0; len(labels) > 0; {
		size := 1
		for size < len(labels) && in.flow.together(labels[0].block, labels[size].block) {
			size++
		}
		nest, from := labels[:size], done
		for labels = labels[size:]; done < u.End-u.First && (len(labels) == 0 || in.flow.block(done) != labels[0].block); {
			done++
		}
		earned := stepsPerInstruction * in.flow.instructions(from, done)
		in.typist.Fuel, in.scratch.Fuel = min(in.typist.Fuel, saved)+earned, min(in.scratch.Fuel, saved)+earned
		in.settle(nest)
		for _, l := range nest {
			if l.leaves && len(labels) > 0 {
				in.run(l.block, false)
			}
		}
	}
}

// settle weakens the annotations of a nest of loops until its code keeps them.
// The earliest label goes first, so that a loop settles before what follows it.
func (in *Inferrer) settle(nest []*label) {
	for i := 0; i < len(nest); {
		switch l := nest[i]; {
		case !l.stale:
			i++
		case !in.flow.loops(l.block):
			in.publish(l)
			l.leaves = true
		default:
			in.publish(l)
			in.earliest = l.rank
			in.run(l.block, true)
			i = in.earliest - nest[0].rank
		}
	}
}

func (in *Inferrer) run(block int, settling bool) {
	in.from, in.settling, in.fault = block, settling, 0
	in.prover.Reset()
	in.typist.Block(block)
}

// visit ends each path at a label that is getting an annotation.
func (in *Inferrer) visit(at typing.Point) bool {
	if at.Index != typing.Arriving {
		return in.fault == 0 || at.Pos < in.fault
	}
	l, b, inside := in.labels[at.Block], &in.typist.Program.Blocks[at.Block], in.flow.together(in.from, at.Block)
	switch {
	case in.settling && !inside:
		in.labels[in.from].leaves = true
	case l == nil:
		return in.fault == 0 || at.Pos < in.fault
	case inside == in.settling && l.joins < maxJoins && in.flush() && in.arrive(l, inside && at.Pos > b.Pos):
		l.stale, in.earliest = true, min(in.earliest, l.rank)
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
	if in.effort.thorough && in.prover.Contradictory() {
		return false
	}
	in.thresholds = l.thresholds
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

// publish makes an annotation of a label's cases.
func (in *Inferrer) publish(l *label) {
	cases := make([]*formulae.Formula, len(l.cases))
	for i, s := range l.cases {
		cases[i] = s.formula()
	}
	in.typist.Program.Blocks[l.block].Type, l.stale = formulae.Code(formulae.Choice(cases...)), false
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
