package logic

import "github.com/talcheck/tal/formulae"

// A Theorem is a sequent that the rules have proved. Only Prove makes one.
type Theorem struct {
	dialect *formulae.Dialect
	sequent formulae.Sequent
}

// Sequent returns what was proved.
func (t *Theorem) Sequent() formulae.Sequent { return t.sequent }

func newContext(dialect *formulae.Dialect) *Context {
	return &Context{Dialect: dialect, unfoldings: map[unfoldingKey]unfolding{}, bunch: bunch{lines: []line{{}}, slots: []int32{-1}}}
}

// Prove hands the sequent to prove as a judgment at the root, with no Fuel or
// Solver yet. It returns the theorem if prove closes it, and else nil.
func Prove(dialect *formulae.Dialect, s formulae.Sequent, prove func(*Context)) *Theorem {
	c := newContext(dialect)
	c.given, c.goal, c.at, c.Fuel = s.Vars, s.Right, formulae.Root, lineCost
	c.add(s.Left, formulae.Root, 0)
	if c.Try(func() { prove(c) }) != nil || !c.closed || c.depth != 0 {
		return nil
	}
	return &Theorem{dialect, s}
}

// Cite adds the hypothesis forall x. F -o G, for the theorem x ‖ F ⊢ G. It owns nothing.
func (c *Context) Cite(t *Theorem) Line {
	require(t != nil && t.dialect == c.Dialect, "Cite: not a theorem of this dialect")
	return c.add(formulae.Forall(t.sequent.Vars, formulae.Wand(t.sequent.Left, t.sequent.Right)), formulae.Root, 0)
}
