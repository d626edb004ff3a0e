package logic

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// theta is Θ: the variables in scope, and what is known of them.
type theta struct {
	given        []*formulae.Var // the variables of the judgment's statement
	fresh        []variable      // those that rules introduced, by Index
	solved       []*formulae.Var // variables of kind N and P that equal another term
	solution     map[*formulae.Var]formulae.Term
	facts        []Fact
	ofPlaces     []Fact // those of facts that mention a place
	filed        factIndex
	stated       []Statement
	tables       tableIndex
	inequalities []inequality    // those of facts that relate variables
	ofGiven      []variable      // by position in given, as far as needed
	narrowed     []variable      // as they were before their ranges were narrowed
	touched      []formulae.Term // places known to have been written
}

// A Fact is A Op B, for OpEqual to OpLessEqual, or [aligned(A, B)]. With
// OpAt it says that A is a place.
type Fact struct {
	A  formulae.Term
	Op formulae.Op
	B  formulae.Term
}

// A Statement is a fact about formulae, [G in F] or [readable(...)], and the
// place that it is seen from.
type Statement struct {
	Formula *formulae.Formula
	Place   formulae.Term
}

type thetaMark struct{ fresh, solved, facts, ofPlaces, stated, touched, inequalities, narrowed int32 }

func (t *theta) markTheta(m *thetaMark) {
	m.fresh, m.solved, m.facts, m.ofPlaces = count(t.fresh), count(t.solved), count(t.facts), count(t.ofPlaces)
	m.stated, m.touched, m.inequalities, m.narrowed = count(t.stated), count(t.touched), count(t.inequalities), count(t.narrowed)
}

func (t *theta) undoTheta(m thetaMark) {
	for _, v := range t.solved[m.solved:] {
		delete(t.solution, v)
	}
	for _, old := range slices.Backward(t.narrowed[m.narrowed:]) {
		*t.variable(old.Var) = old
	}
	t.filed.count, t.tables.count = min(t.filed.count, int(m.facts)), min(t.tables.count, int(m.stated))
	t.inequalities, t.narrowed = t.inequalities[:m.inequalities], t.narrowed[:m.narrowed]
	t.fresh, t.solved, t.facts = t.fresh[:m.fresh], t.solved[:m.solved], t.facts[:m.facts]
	t.ofPlaces, t.stated, t.touched = t.ofPlaces[:m.ofPlaces], t.stated[:m.stated], t.touched[:m.touched]
}

// Given returns the variables of the judgment's statement.
func (c *Context) Given() []*formulae.Var { return c.given }

// Fresh returns the i'th variable that a rule introduced, or nil.
func (c *Context) Fresh(i int) *formulae.Var {
	if i < 0 || i >= len(c.fresh) {
		return nil
	}
	return c.fresh[i].Var
}

// Newest returns the last variable that a rule introduced. There must be one.
func (c *Context) Newest() *formulae.Var { return c.fresh[len(c.fresh)-1].Var }

// Facts returns the known facts, apart from the equations that Normal applies.
func (c *Context) Facts() []Fact { return c.facts }

// Statements returns the known facts about formulae.
func (c *Context) Statements() []Statement { return c.stated }

// newVar returns a variable that nothing has mentioned before. Every rule with
// an eigenvariable gets it here, so none can escape its scope.
func (c *Context) newVar(name string, kind formulae.Kind) *formulae.Var {
	v := c.arena.NewVar(name, kind)
	v.Fresh, v.Index = true, int32(len(c.fresh))
	c.fresh = append(Roomy(c.fresh), variable{Var: v, since: count(c.ofPlaces)})
	return v
}

// FactOf returns what a formula from OpEqual to OpAligned says.
func FactOf(f *formulae.Formula) Fact {
	if f.Op == formulae.OpAligned {
		return Fact{f.Parts[0].Term, f.Op, f.Term}
	}
	return Fact{f.Parts[0].Term, f.Op, f.Parts[1].Term}
}

// Not returns the negation of a comparison.
func (f Fact) Not() Fact {
	switch f.Op {
	case formulae.OpEqual:
		return Fact{f.A, formulae.OpNotEqual, f.B}
	case formulae.OpNotEqual:
		return Fact{f.A, formulae.OpEqual, f.B}
	}
	require(f.A.Head() == nil && f.B.Head() == nil, "only integers are ordered")
	if f.Op == formulae.OpLess {
		return Fact{f.B, formulae.OpLessEqual, f.A}
	}
	require(f.Op == formulae.OpLessEqual, "only a comparison has a negation")
	return Fact{f.B, formulae.OpLess, f.A}
}

// Normal returns t with every solved variable replaced.
func (c *Context) Normal(t formulae.Term) formulae.Term {
	if len(c.solved) == 0 {
		return t
	}
	return c.normal(t)
}

func (c *Context) normal(t formulae.Term) formulae.Term {
	if t.Head() == nil {
		return t
	}
	return t.Apply(func(v *formulae.Var) (formulae.Arg, bool) {
		solution, ok := c.solution[v]
		if ok {
			c.Spend(1)
		}
		return formulae.Arg{Term: c.Normal(solution)}, ok
	})
}

// assume adds a fact to Θ. One that is plainly false proves the judgment.
func (c *Context) assume(f Fact) {
	f.A, f.B = c.Normal(f.A), c.Normal(f.B)
	switch holds, plain := c.evaluate(f); {
	case plain:
		c.closed = c.closed || !holds
	case f.Op != formulae.OpEqual || !c.solve(f.A, f.B):
		if f.A.Head() != nil || f.B.Head() != nil {
			c.ofPlaces = append(c.ofPlaces, f)
		}
		if c.facts = append(c.facts, f); f.arithmetical() {
			c.learn(f)
		}
	}
}

// solve records an equation of places by solving it for a variable, if it can.
func (c *Context) solve(a, b formulae.Term) bool {
	if a.Head() == b.Head() && a.Parent().Equal(b.Parent()) {
		return false
	}
	if c.solveFirst(b, a) {
		a, b = b, a
	}
	v := a.Head()
	switch {
	case v.Kind == formulae.KindPlace && occursIn(a, b):
		return false
	case v.Kind == formulae.KindName && !a.Parent().IsRoot():
		c.assume(Fact{a.Parent(), formulae.OpEqual, b.Parent()})
		c.assume(Fact{a.Last(), formulae.OpEqual, b.Last()})
		return true
	}
	if c.solution == nil {
		c.solution = map[*formulae.Var]formulae.Term{}
	}
	c.solved, c.solution[v] = append(c.solved, v), b.Sub(a.Displacement())
	since := c.since(v)
	b.Mentions(func(heir *formulae.Var) bool {
		if c.Fresh(int(heir.Index)) == heir {
			c.fresh[heir.Index].since = min(c.fresh[heir.Index].since, since)
		}
		return false
	})
	for _, f := range c.ofPlaces[since:] {
		c.Spend(1)
		holds, plain := c.evaluate(Fact{c.Normal(f.A), f.Op, c.Normal(f.B)})
		c.closed = c.closed || plain && !holds
	}
	return true
}

// since returns how many of the facts about places are too old to mention a variable.
func (c *Context) since(v *formulae.Var) int32 {
	if v == nil || c.Fresh(int(v.Index)) != v {
		return 0
	}
	return c.fresh[v.Index].since
}

// occursIn reports whether b mentions the head of a.
func occursIn(a, b formulae.Term) bool {
	return b.Mentions(func(v *formulae.Var) bool { return v == a.Head() })
}

// solveFirst reports whether a's head is the one to solve for: a place before
// a name, never a constant, and else the newer, so that given names survive and
// solutions form no long chains.
func (c *Context) solveFirst(a, b formulae.Term) bool {
	rank := func(v *formulae.Var) int64 {
		if v == nil || v.Constant {
			return -1
		}
		if c.Fresh(int(v.Index)) == v {
			return int64(v.Kind)<<33 + 1<<32 + int64(v.Index)
		}
		return int64(v.Kind)<<33 + 1 + int64(formulae.IndexOf(c.given, v))
	}
	return rank(a.Head()) > rank(b.Head())
}

// evaluate decides a fact in normal form, if its form and its ranges suffice.
func (c *Context) evaluate(f Fact) (holds, plain bool) {
	switch f.Op {
	case formulae.OpAt:
		return f.A.IsPlace(), f.A.IsPlace() || f.A.Head() == nil
	case formulae.OpAligned:
		holds = f.A.Head() == nil && Divides(f.B.Offset, f.A)
		return holds, holds
	}
	if f.A.Head() != nil || f.B.Head() != nil {
		distance, ok := c.arena.Distance(f.A, f.B)
		if !ok {
			return f.Op == formulae.OpNotEqual, c.apart(f.A, f.B)
		}
		f.A, f.B = distance, formulae.Term{}
	}
	a, b := c.Range(f.A), c.Range(f.B)
	if f.A.SameBase(f.B) {
		a, b = point(f.A.Offset), point(f.B.Offset)
	}
	return a.compare(f.Op, b)
}

// apart reports whether two terms with different heads or parents plainly differ.
func (c *Context) apart(a, b formulae.Term) bool {
	if !a.IsPlace() || !b.IsPlace() {
		return a.IsPlace() && b.Head() == nil || b.IsPlace() && a.Head() == nil
	}
	if a.Head() != b.Head() && a.Head().Constant && b.Head().Constant {
		return true
	}
	if a.Parent().IsRoot() || b.Parent().IsRoot() {
		return a.Parent().IsRoot() != b.Parent().IsRoot()
	}
	differ := func(a, b formulae.Term) bool {
		holds, plain := c.evaluate(Fact{a, formulae.OpNotEqual, b})
		return holds && plain
	}
	return differ(a.Parent(), b.Parent()) || differ(a.Last(), b.Last())
}

// Entails reports whether a fact follows from Θ.
func (c *Context) Entails(f Fact) bool {
	f.A, f.B = c.Normal(f.A), c.Normal(f.B)
	if holds, plain := c.decide(f); plain {
		return holds
	}
	if f.Op == formulae.OpEqual && f.A.Head() == f.B.Head() && !f.A.Parent().Equal(f.B.Parent()) {
		return c.Same(f.A.Parent(), f.B.Parent()) && c.Same(f.A.Last(), f.B.Last())
	}
	return f.arithmetical() && c.refute(&f)
}

// Plainly is Entails without the Solver.
func (c *Context) Plainly(f Fact) bool {
	holds, plain := c.decide(Fact{c.Normal(f.A), f.Op, c.Normal(f.B)})
	return holds && plain
}

// decide is evaluate with a look at the other facts.
func (c *Context) decide(f Fact) (holds, plain bool) {
	if holds, plain = c.evaluate(f); plain {
		return holds, true
	}
	if f.Op == formulae.OpEqual && f.A.Head() != f.B.Head() && !occursIn(f.A, f.B) && !occursIn(f.B, f.A) { // had it been assumed, it would have been solved
		return false, false
	}
	if len(c.facts) > maxFacts && c.recalls(f) {
		return true, true
	}
	implies, facts := func(known Fact) bool { return c.implies(known, f) }, [2][]Fact{c.ofPlaces[c.since(f.A.Head()):]}
	if f.arithmetical() {
		if c.bounded(f) {
			return true, true
		}
		facts = c.someFacts(maxFacts)
	}
	return true, slices.ContainsFunc(facts[0], implies) || slices.ContainsFunc(facts[1], implies)
}

// Same reports whether Θ makes two terms equal.
func (c *Context) Same(a, b formulae.Term) bool {
	if a.Base == b.Base {
		return a.Offset == b.Offset
	}
	return a.Equal(b) || c.Entails(Fact{a, formulae.OpEqual, b})
}

// AtMost reports whether Θ makes the integer a at most b.
func (c *Context) AtMost(a, b formulae.Term) bool {
	if a.Base == b.Base {
		return a.Offset <= b.Offset
	}
	return c.Entails(Fact{a, formulae.OpLessEqual, b})
}

// implies reports whether f is the known fact, but for a shift that keeps its meaning.
func (c *Context) implies(known, f Fact) bool {
	if known.Op != f.Op {
		return false
	}
	c.Spend(1)
	a, b := c.Normal(known.A), c.Normal(known.B)
	if f.Op == formulae.OpNotEqual && !a.SameBase(f.A) {
		a, b = b, a
	}
	if !a.SameBase(f.A) || !b.SameBase(f.B) {
		return false
	}
	switch f.Op {
	case formulae.OpAt:
		return true
	case formulae.OpAligned: // powers of two divide a difference even if it wraps
		return b.Offset%f.B.Offset == 0 && (f.A.Offset-a.Offset)%f.B.Offset == 0
	}
	gap := func(a, b formulae.Term) limit { return limit{b.Offset, true}.plus(-1, limit{a.Offset, true}) }
	return a.Offset == f.A.Offset && b.Offset == f.B.Offset || gap(a, b).known && gap(a, b) == gap(f.A, f.B)
}

// Suppose splits on a comparison. If prove closes the case in which it holds,
// what remains is the case in which it does not.
//
//	Θ, P ‖ Δ ⊢ G      Θ, ¬P ‖ Δ ⊢ G
//	───────────────────────────────
//	           Θ ‖ Δ ⊢ G
func (c *Context) Suppose(f Fact, prove func()) bool {
	// Θ outlives a call, which returns in the case that is closed here too.
	require(c.call.continuation == nil || c.depth > c.call.depth, "Suppose: the return address has its type already")
	negation := f.Not()
	closed := c.premise(func() { c.assume(f) }, prove)
	if closed {
		c.assume(negation)
	}
	return closed
}

// Divide learns that k*q ≤ n < k*q + k, for a new q and a positive k, and returns q.
func (c *Context) Divide(n formulae.Term, k int64) formulae.Term {
	require(n.Head() == nil && k > 0, "Divide: not an integer and a positive constant")
	q := c.newInteger(Range{}, nil)
	c.assume(Fact{q.Times(k), formulae.OpLessEqual, n})
	c.assume(Fact{n, formulae.OpLess, q.Times(k).Plus(k)})
	return q
}

// Absurd proves the judgment if no integers satisfy Θ.
func (c *Context) Absurd() bool {
	c.closed = c.closed || len(c.facts) > 0 && c.refute(nil)
	return c.closed
}
