// Package logic is the kernel: the rules of natural deduction, and no search.
//
// A [Context] is a judgment Θ ‖ Δ ⊢ F @ p that is being proved, laid out as in
// a Fitch proof. Θ holds variables and facts. Δ is a bunch whose hypotheses are
// numbered lines. An elimination rule replaces a line by what it says, and the
// introduction rules use lines up to prove the goal. A rule is a method; one
// that does not apply panics with an [*Error], which [Context.Try] recovers.
//
// docs/logic.md says why each rule holds in the model.
package logic

import (
	"errors"
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic/linear"
)

// A Context is a judgment that is being proved.
type Context struct {
	Dialect *formulae.Dialect
	// Fuel is the number of steps left. Running out panics with ErrFuel.
	Fuel int
	// Solver proposes evidence that constraints have no solution, or nil.
	Solver func([]linear.Constraint) *linear.Refutation

	state
	bunch
	theta
	arena      formulae.Arena
	product    product
	unfoldings map[unfoldingKey]unfolding
	system     System // storage for one question of arithmetic
	matching   *match // and for one match
}

// state is the part of a context that a Mark saves by copying.
type state struct {
	goal     *formulae.Formula // nil while an instruction is being typed
	at       formulae.Term
	closed   bool // the judgment is proved
	base     int  // lines in live[:base] belong to enclosing judgments
	depth    int  // how many rules wait for a premise
	nesting  int  // how many calls of the kernel are on the stack
	jumping  bool // the goal is a precondition, so dead regions may be dropped
	program  bool // the context belongs to a Memory
	glancing bool // Δ is about to be put back

	call call
}

// An Error says which rule did not apply, and why.
type Error struct{ Reason string }

func (e *Error) Error() string { return e.Reason }

// ErrFuel is the panic of a context that has used up its steps.
var ErrFuel = errors.New("the budget of steps ran out")

// ErrNesting is the [ErrFuel] that more steps would not avoid.
var ErrNesting = fmt.Errorf("the proof nests too deeply: %w", ErrFuel)

func require(condition bool, reason string) {
	if !condition {
		panic(&Error{reason})
	}
}

// Spend uses up steps.
func (c *Context) Spend(steps int) {
	if c.Fuel -= steps; c.Fuel < 0 {
		panic(ErrFuel)
	}
}

// maxNesting keeps a derivation from overflowing the stack.
const maxNesting = 100_000

func (c *Context) nest() {
	if c.nesting++; c.nesting > maxNesting {
		c.TooDeep()
	}
}

// TooDeep gives up a proof whose steps nest past a limit.
func (c *Context) TooDeep() {
	c.Fuel = -1
	panic(ErrNesting)
}

// Goal returns what is to be proved, and the place that it is seen from.
func (c *Context) Goal() (*formulae.Formula, formulae.Term) { return c.goal, c.at }

// Closed reports whether the judgment is proved.
func (c *Context) Closed() bool { return c.closed }

// Jumping reports whether the goal is a precondition in a program.
func (c *Context) Jumping() bool { return c.jumping }

// A Mark is a point in a proof to go back to.
type Mark struct {
	state
	bunch bunchMark
	theta thetaMark
}

// Mark returns the present point. It is good until an earlier one is restored.
func (c *Context) Mark() (m Mark) {
	c.Save(&m)
	return m
}

// Save is Mark, in storage that the caller has.
func (c *Context) Save(m *Mark) {
	m.state = c.state
	c.markBunch(&m.bunch)
	c.markTheta(&m.theta)
}

// Undo takes back every rule that was applied since m.
func (c *Context) Undo(m Mark) {
	c.state = m.state
	c.undoBunch(m.bunch)
	c.undoTheta(m.theta)
}

// Try runs rules, and takes them all back if one does not apply.
func (c *Context) Try(rules func()) (err *Error) {
	mark := c.Mark()
	defer func() {
		if r := recover(); r != nil {
			if err, _ = r.(*Error); err == nil {
				panic(r)
			}
			c.Undo(mark)
		}
	}()
	rules()
	return nil
}

// premise reports whether prove closes the judgment that setUp makes of this
// one. It leaves the context as it was.
func (c *Context) premise(setUp, prove func()) bool {
	require(!c.glancing, "a glance cannot hold a proof")
	// Θ outlives a call, so nothing may be learnt from the call's having been proved.
	require(!c.closed || c.call.continuation == nil || c.depth > c.call.depth, "the call is proved already")
	mark := c.Mark()
	c.depth++
	c.nest()
	setUp()
	prove()
	closed := c.closed
	c.Undo(mark)
	return closed
}

// Glance runs rules and then puts Δ back. What Θ has gained stays: the rules
// that a glance allows are entailments, so it was true of Δ all along.
func (c *Context) Glance(rules func()) {
	var mark bunchMark
	c.markBunch(&mark)
	outer, base := c.glancing, c.base
	c.glancing = true
	rules()
	c.glancing, c.base = outer, base
	c.undoBunch(mark)
}
