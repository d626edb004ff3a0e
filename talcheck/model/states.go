package model

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
)

// edges are the integers at which words wrap, or signs change, at some width.
var edges = []int64{math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, math.MaxUint32, math.MaxInt16, math.MaxUint16, math.MaxInt8}

// constants returns some of the integers in the code, from a block on.
func constants(program *machine.Program, block int) (list []int64) {
	const most = 12
	for _, b := range program.Blocks[block:min(block+most, len(program.Blocks))] {
		for _, in := range b.Code {
			immediate := slices.ContainsFunc(in.Operands[:], func(o machine.Operand) bool { return o.Kind == machine.Immediate })
			if immediate && len(list) < most && !slices.Contains(list, in.Immediate) {
				list = append(list, in.Immediate)
			}
		}
	}
	return list
}

// explore runs from memories of a label's annotation: the smallest, then some
// at random, and between them those with an extreme integer, or with one that
// may turn a comparison the other way.
func (e *explorer) explore(ctx context.Context, block int) {
	annotation := e.program.Blocks[block].Type.Body()
	free := freeIn(annotation, nil)
	small := e.model
	small.Bounds.Steps, small.Bounds.Tries = 40_000, 8*e.runs
	varied := small
	varied.Integers = slices.Concat(constants(e.program, block), edges)

	var visit func(state semantics.State, sampled bool)
	vary := func(state semantics.State, budget *int, moves ...func(int64) int64) {
		for neighbour := range e.neighbours(state, annotation, moves, budget) {
			visit(neighbour, *budget%4 == 0)
		}
	}
	steering, stretching := 2*e.runs, e.runs/2 // the neighbours that may yet be tried
	visit = func(state semantics.State, sampled bool) {
		first := e.Runs == 0
		r, novel := e.try(ctx, start{State: state, block: block}, sampled)
		if !novel && !first || ctx.Err() != nil {
			return
		}
		if len(r.reserves) > 0 {
			e.follow(ctx, start{State: state, block: block, reserve: noReserve}, false)
		}
		for _, t := range slices.Backward(r.tests) {
			if e.steered[t.site]++; e.steered[t.site] <= 3 {
				vary(state, &steering, plus(t.gap), plus(-t.gap), plus(t.gap+1), plus(t.gap-1))
			}
		}
		for i := 0; first && i < len(edges); i++ {
			vary(state, &stretching, func(int64) int64 { return edges[i] })
		}
	}
	take := func(states iter.Seq2[semantics.State, semantics.Verdict], budget, sampled int) {
		for state, verdict := range states {
			if verdict == semantics.Yes && e.possible(state.Memory) {
				sampled--
				visit(state, sampled >= 0)
			}
			if budget -= weight(state); budget <= 0 || ctx.Err() != nil {
				return
			}
		}
	}
	take(small.Enumerate(free, annotation), e.runs/2, e.limits.samples/8)
	take(varied.Sample(free, annotation, rand.New(rand.NewPCG(1, 1))), e.runs/2, e.runs)
}

func plus(n int64) func(int64) int64 { return func(m int64) int64 { return m + n } }

// weight is what a state counts for, since large ones are slow to judge.
func weight(s semantics.State) int { return 1 + len(s.Memory)*len(s.Memory)/2500 }

// possible reports whether a machine can have a memory. Nothing lies beside a
// register or constant data. There is only junk in a region's reserve, and in
// flat memory below the stack pointer.
func (e *explorer) possible(m semantics.Memory) bool {
	set := e.program.Set
	if slices.ContainsFunc(m, func(s semantics.Span) bool {
		return s.Start.Atom.Register != 0 && (s.Start.Offset < 0 || s.End > set.Dialect.Word) ||
			slices.ContainsFunc(e.statics, func(constant semantics.Span) bool { return constant.Start.Atom == s.Start.Atom })
	}) {
		return false
	}
	isJunk := func(run semantics.Memory) bool {
		return !slices.ContainsFunc(run, func(s semantics.Span) bool { return s.Value.Kind != semantics.IsJunk })
	}
	if set.Regions != nil {
		return !slices.ContainsFunc(m, func(s semantics.Span) bool {
			if s.Start.Atom != set.Regions.Next || s.Value.Kind != semantics.IsPlace {
				return false
			}
			reserve, whole := m.Run(s.Value.Place, semantics.NoEnd)
			return whole && !isJunk(reserve)
		})
	}
	top, _ := m.Read(semantics.Path(set.Dialect.Registers[set.StackPointer]), set.Dialect.Word)
	below, _ := m.Run(semantics.ReserveBelow(top.Place)[0].Start, top.Place.Offset)
	return top.Kind != semantics.IsPlace || isJunk(below)
}

// neighbours yields the states of an annotation that moving one integer of a
// state leads to: a variable, or else a cell. Each attempt draws on a budget.
func (e *explorer) neighbours(from semantics.State, annotation *formulae.Formula, moves []func(int64) int64, budget *int) iter.Seq[semantics.State] {
	for annotation.Op == formulae.OpExists {
		annotation = annotation.Body()
	}
	withCell := func(i int, n int64) (semantics.State, bool) {
		state := from
		state.Memory = slices.Clone(state.Memory)
		state.Memory[i].Value.Integer = n
		return state, e.possible(state.Memory) && e.modelOf(state, state.Store).Satisfies(state.Memory, annotation, semantics.Place{}, state.Valuation) == semantics.Yes
	}
	withVariable := func(moved *formulae.Var, n int64) (semantics.State, bool) {
		var parts []*formulae.Formula
		for _, v := range from.Vars {
			if v == moved {
				parts = append(parts, formulae.Compare(v.Term(), formulae.OpEqual, formulae.Number(n)))
			} else if v.Kind == formulae.KindInteger {
				parts = append(parts, formulae.Compare(v.Term(), formulae.OpEqual, formulae.Number(from.Valuation[v].Term.Integer)))
			}
		}
		model := e.model
		model.Bounds.Tries = 4
		for state, verdict := range model.Enumerate(from.Vars, formulae.Star(append(parts, annotation)...)) {
			return state, verdict == semantics.Yes && e.possible(state.Memory)
		}
		return semantics.State{}, false
	}
	return func(yield func(semantics.State) bool) {
		offer := func(state semantics.State, ok bool) bool {
			*budget -= weight(from)
			return !ok || yield(state)
		}
		for _, move := range moves {
			for _, v := range from.Vars {
				if n := from.Valuation[v].Term.Integer; *budget > 0 && v.Kind == formulae.KindInteger && move(n) != n && !offer(withVariable(v, move(n))) {
					return
				}
			}
			for i, span := range from.Memory {
				if n := span.Value.Integer; *budget > 0 && span.Value.Kind == semantics.IsInteger && move(n) != n && !offer(withCell(i, move(n))) {
					return
				}
			}
		}
	}
}
