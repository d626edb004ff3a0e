package slcomp

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/arith"
	"github.com/talcheck/tal/proofs/induction"
	"github.com/talcheck/tal/semantics"
)

// A sampler looks for a counter-model. It unfolds the left side at random, lets
// a few locations coincide, and has package semantics judge the result.
type sampler struct {
	formulae.Sequent
	random    *rand.Rand
	left      []induction.Arm
	work      int // the steps that are left
	effort    int // how many more arms this heap may try
	drawn     int
	variables int // in the whole problem, which all make a step slower
}

func newSampler(s formulae.Sequent, variables int) *sampler {
	return &sampler{Sequent: s, variables: variables, random: rand.New(rand.NewPCG(1, 1)), left: induction.Arms(s.Left, formulae.Root)}
}

// refutes reports whether a heap that it finds in so many more steps satisfies the
// left side and not the right.
func (s *sampler) refutes(ctx context.Context, steps int) bool {
	evaluationSteps := max(20_000, steps/4)
	model := semantics.Model{Dialect: formulae.Plain, Bounds: semantics.Bounds{Steps: 1 + evaluationSteps/(1+s.variables/1024)}}
	for s.work = steps; s.work > 0 && len(s.left) > 0 && ctx.Err() == nil; {
		state, ok := s.draw()
		size := s.variables + len(state.Memory)
		s.work -= 50 + len(s.Vars) + 20*len(state.Memory) + size*size/16
		satisfies := func(f *formulae.Formula) semantics.Verdict {
			verdict := model.Satisfies(state.Memory, f, semantics.Place{}, state.Valuation)
			if verdict == semantics.Unknown {
				s.work -= evaluationSteps
			}
			return verdict
		}
		if ok && satisfies(s.Right) == semantics.No && satisfies(s.Left) == semantics.Yes {
			return true
		}
	}
	return false
}

// A sketch is a heap whose locations and integers are not yet chosen.
type sketch struct {
	same       map[*formulae.Var]*formulae.Var // a forest of equal locations
	cells      []logic.Statement
	apart      [][2]*formulae.Var
	arithmetic []logic.Fact
	calls      []call
}

// A call is still to be unfolded. It should end once it has recurred so often.
type call struct {
	*formulae.Formula
	recurrences int
}

// The limits of one heap.
const (
	maxRecurrences = 3   // that a call is asked for
	maxOverrun     = 2   // that it may go past those, in most heaps
	maxUnfoldings  = 400 // in all
	longEvery      = 64  // one heap in so many is as long as its integers demand
)

func (s *sampler) draw() (semantics.State, bool) {
	s.effort, s.drawn = maxUnfoldings, s.drawn+1
	k, ok := sketch{}.with(s.left[s.random.IntN(len(s.left))], 0)
	for i := range k.calls {
		k.calls[i].recurrences = s.random.IntN(1 + s.random.IntN(maxRecurrences+1) + s.drawn%2)
	}
	s.random.Shuffle(len(k.calls), func(i, j int) { k.calls[i], k.calls[j] = k.calls[j], k.calls[i] })
	if ok {
		k, ok = s.unfold(k)
	}
	if !ok {
		return semantics.State{}, false
	}
	for range s.drawn % 4 {
		if varied, ok := k.with(s.coincidence(k), 0); ok {
			k = varied
		}
	}
	return k.state(s.Vars)
}

// unfold returns a sketch without calls.
func (s *sampler) unfold(k sketch) (sketch, bool) {
	if len(k.calls) == 0 {
		return k, true
	}
	next := k.calls[len(k.calls)-1]
	k.calls = k.calls[:len(k.calls)-1]
	if next.recurrences < -maxOverrun && s.drawn%longEvery != longEvery/2 {
		return k, false
	}
	arms := induction.Arms(next.Unfold(), formulae.Root)
	s.random.Shuffle(len(arms), func(i, j int) { arms[i], arms[j] = arms[j], arms[i] })
	slices.SortStableFunc(arms, func(a, b induction.Arm) int {
		if next.recurrences > 0 {
			return cmp.Compare(min(b.Calls(), 1), min(a.Calls(), 1))
		}
		return cmp.Compare(a.Calls(), b.Calls())
	})
	for _, arm := range arms {
		s.work -= 10 + len(k.cells) + len(k.apart) + len(k.arithmetic)*(4+len(k.arithmetic)/8)
		if s.effort--; s.effort < 0 || s.work < 0 {
			break
		}
		if larger, ok := k.with(arm, next.recurrences-1); ok {
			if whole, ok := s.unfold(larger); ok {
				return whole, true
			}
		}
	}
	return k, false
}

// coincidence returns a fact that relates a constant to another, or to what a cell mentions.
func (s *sampler) coincidence(k sketch) induction.Arm {
	owned := map[*formulae.Var]bool{}
	for _, cell := range k.cells {
		owned[k.find(cell.Place.Parent().Head())] = true
	}
	loose := slices.DeleteFunc(slices.Clone(s.Vars), func(v *formulae.Var) bool { return owned[k.find(v)] })
	if len(loose) == 0 {
		return nil
	}
	v := loose[s.random.IntN(len(loose))]
	op, others := formulae.OpEqual, []formulae.Term{nilAtom.Term()}
	if v.Kind == formulae.KindInteger {
		op, others = formulae.OpEqual+formulae.Op(s.random.IntN(4)), []formulae.Term{formulae.Number(s.random.Int64N(2000) - 1000)}
	}
	for _, other := range s.Vars {
		if other.Kind == v.Kind {
			others = append(others, other.Term())
		}
	}
	for _, cell := range k.cells {
		if v.Kind == formulae.KindName {
			others = append(others, cell.Place.Parent())
		}
	}
	return induction.Arm{{Formula: formulae.Compare(v.Term(), op, others[s.random.IntN(len(others))])}}
}

func (k sketch) find(v *formulae.Var) *formulae.Var {
	for k.same[v] != nil {
		v = k.same[v]
	}
	return v
}

// with returns the sketch with an arm added, unless no heap can be both.
func (k sketch) with(arm induction.Arm, recurrences int) (sketch, bool) {
	known := len(k.arithmetic)
	k = sketch{maps.Clone(k.same), slices.Clip(k.cells), slices.Clip(k.apart), slices.Clip(k.arithmetic), slices.Clip(k.calls)}
	if k.same == nil {
		k.same = map[*formulae.Var]*formulae.Var{}
	}
	for _, atom := range arm {
		switch f := atom.Formula; {
		case f.Op == formulae.OpSingle:
			k.cells = append(k.cells, atom)
		case f.Op == formulae.OpCall:
			k.calls = append(k.calls, call{f, recurrences})
		case !f.IsFact(): // it is left to the evaluation
		case f.Parts[0].Term.Head() == nil:
			k.arithmetic = append(k.arithmetic, logic.FactOf(f))
		case f.Op == formulae.OpNotEqual:
			k.apart = append(k.apart, [2]*formulae.Var{f.Parts[0].Term.Head(), f.Parts[1].Term.Head()})
		default:
			a, b := k.find(f.Parts[0].Term.Head()), k.find(f.Parts[1].Term.Head())
			if a == nilAtom {
				a, b = b, a
			}
			if a != b {
				k.same[a] = b
			}
		}
	}
	owned := map[[2]*formulae.Var]bool{}
	for _, cell := range k.cells {
		owned[[2]*formulae.Var{k.find(cell.Place.Parent().Head()), cell.Place.Head()}] = true
	}
	if len(owned) < len(k.cells) || slices.ContainsFunc(k.apart, func(pair [2]*formulae.Var) bool { return k.find(pair[0]) == k.find(pair[1]) }) {
		return k, false
	}
	if len(k.arithmetic) > known {
		constraints, _ := k.constraints()
		return k, arith.Decide(constraints) == arith.Satisfiable
	}
	return k, true
}

// constraints returns the facts about integers, and the numbers of their variables.
func (k sketch) constraints() (constraints []linear.Constraint, numbers map[*formulae.Var]int) {
	numbers = map[*formulae.Var]int{}
	for _, f := range k.arithmetic {
		gap, relation := f.B.Sub(f.A), linear.AtLeastZero
		switch f.Op {
		case formulae.OpEqual:
			relation = linear.Zero
		case formulae.OpNotEqual:
			relation = linear.NotZero
		case formulae.OpLess:
			gap = gap.Plus(-1)
		}
		c := linear.Constraint{Constant: big.NewInt(gap.Offset), Relation: relation}
		for _, m := range gap.Sum() {
			if _, ok := numbers[m.Var]; !ok {
				numbers[m.Var] = len(numbers)
			}
			c.Terms = append(c.Terms, linear.Term{Var: numbers[m.Var], Factor: big.NewInt(m.Factor)})
		}
		constraints = append(constraints, c)
	}
	return constraints, numbers
}

// state makes the sketch a memory, with different locations wherever it allows them.
func (k sketch) state(vars []*formulae.Var) (semantics.State, bool) {
	constraints, numbers := k.constraints()
	solution, verdict := arith.Solve(constraints)
	if verdict != arith.Satisfiable || slices.ContainsFunc(solution, func(n *big.Int) bool { return n.BitLen() > 32 }) {
		return semantics.State{}, false
	}
	atoms := map[*formulae.Var]semantics.Atom{nilAtom: nilAtom, numberAtom: numberAtom}
	value := func(t formulae.Term) semantics.Value {
		n := t.Offset
		for _, m := range t.Sum() {
			if i, ok := numbers[m.Var]; ok && i < len(solution) {
				n += m.Factor * solution[i].Int64()
			}
		}
		if t.Head() == nil {
			return semantics.Integer(n)
		}
		v := k.find(t.Head())
		if atoms[v] == nil {
			atoms[v] = formulae.NewAtom(v.Name)
		}
		return semantics.Pointer(semantics.Path(atoms[v]).Plus(n))
	}
	state := semantics.State{Vars: vars, Valuation: semantics.Valuation{}}
	for _, v := range vars {
		state.Valuation[v] = semantics.Meaning{Term: value(v.Term())}
	}
	for _, cell := range k.cells {
		place := value(cell.Place.Parent()).Place.Child(semantics.Name{Atom: cell.Place.Head()})
		state.Memory = append(state.Memory, semantics.Cell(formulae.Plain, place, value(cell.Formula.Term))...)
	}
	return state, true
}
