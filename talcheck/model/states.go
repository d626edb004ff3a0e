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
// at random, and between them those that may turn a comparison the other way.
func (e *explorer) explore(ctx context.Context, block int) {
	annotation := e.program.Blocks[block].Type.Body()
	free := freeIn(annotation, nil)
	small := e.model
	small.Bounds.Steps, small.Bounds.Tries = 40_000, 8*e.runs
	varied := small
	varied.Integers = slices.Concat(constants(e.program, block), edges)

	steered := e.runs / 2 // the runs that are left for steering
	var visit func(state semantics.State, sampled, steer bool)
	visit = func(state semantics.State, sampled, steer bool) {
		r, novel := e.try(ctx, start{State: state, block: block}, sampled)
		if !novel && !steer {
			return
		}
		if len(r.reserves) > 0 {
			e.follow(ctx, start{State: state, block: block, reserve: noReserve}, false)
		}
		for neighbour := range e.steer(small, annotation, r) {
			if steered -= weight(neighbour); steered < 0 || ctx.Err() != nil {
				return
			}
			visit(neighbour, steered%4 == 0, false)
		}
	}
	take := func(states iter.Seq2[semantics.State, semantics.Verdict], budget, sampled int) {
		for state, verdict := range states {
			if verdict == semantics.Yes && e.possible(state.Memory) {
				sampled--
				visit(state, sampled >= 0, e.Runs < 2)
			}
			if budget -= weight(state); budget <= 0 || ctx.Err() != nil {
				return
			}
		}
	}
	take(small.Enumerate(free, annotation), e.runs/2, e.limits.samples/8)
	take(varied.Sample(free, annotation, rand.New(rand.NewPCG(1, 1))), e.runs/2, e.runs)
}

// weight is what a state counts for, since large ones are slow to judge.
func weight(s semantics.State) int { return 1 + len(s.Memory)*len(s.Memory)/2500 }

// possible reports whether a machine can have a memory. Nothing lies beside a
// register, and in flat memory there is only junk below the stack pointer.
func (e *explorer) possible(m semantics.Memory) bool {
	set := e.program.Set
	if slices.ContainsFunc(m, func(s semantics.Span) bool {
		return s.Start.Atom.Register != 0 && (s.Start.Offset < 0 || s.End > set.Dialect.Word)
	}) {
		return false
	}
	top, _ := m.Read(semantics.Path(set.Dialect.Registers[set.StackPointer]), set.Dialect.Word)
	if set.Regions != nil || top.Kind != semantics.IsPlace {
		return true
	}
	below, _ := m.Run(semantics.ReserveBelow(top.Place)[0].Start, top.Place.Offset)
	return !slices.ContainsFunc(below, func(s semantics.Span) bool { return s.Value.Kind != semantics.IsJunk })
}

// steer yields states of an annotation that differ from a run's in one integer,
// by what the operands of one of its comparisons differed by.
func (e *explorer) steer(model semantics.Model, annotation *formulae.Formula, r *run) iter.Seq[semantics.State] {
	for annotation.Op == formulae.OpExists {
		annotation = annotation.Body()
	}
	model.Bounds.Tries = 8
	withCell := func(i int, by int64) (semantics.State, bool) {
		state := r.State
		state.Memory = slices.Clone(state.Memory)
		state.Memory[i].Value.Integer += by
		return state, model.Satisfies(state.Memory, annotation, semantics.Place{}, state.Valuation) == semantics.Yes
	}
	withVariable := func(moved *formulae.Var, by int64) (semantics.State, bool) {
		var parts []*formulae.Formula
		for _, v := range r.Vars {
			if n := r.Valuation[v].Term.Integer; v == moved {
				parts = append(parts, formulae.Compare(v.Term(), formulae.OpEqual, formulae.Number(n+by)))
			} else if v.Kind == formulae.KindInteger {
				parts = append(parts, formulae.Compare(v.Term(), formulae.OpEqual, formulae.Number(n)))
			}
		}
		for state, verdict := range model.Enumerate(r.Vars, formulae.Star(append(parts, annotation)...)) {
			return state, verdict == semantics.Yes
		}
		return semantics.State{}, false
	}
	return func(yield func(semantics.State) bool) {
		tries := e.runs
		offer := func(state semantics.State, ok bool) bool {
			tries -= weight(r.State)
			return tries > 0 && (!ok || !e.possible(state.Memory) || yield(state))
		}
		for _, t := range slices.Backward(r.tests) {
			if e.steered[t.pos]++; e.steered[t.pos] > 2 {
				continue
			}
			moves := []int64{t.gap, -t.gap, t.gap + 1, t.gap - 1}
			if t.gap == 0 {
				moves = moves[2:]
			}
			for _, by := range moves {
				for _, v := range r.Vars {
					if v.Kind == formulae.KindInteger && !offer(withVariable(v, by)) {
						return
					}
				}
				for i, span := range r.Memory {
					if span.Value.Kind == semantics.IsInteger && !offer(withCell(i, by)) {
						return
					}
				}
			}
		}
	}
}
