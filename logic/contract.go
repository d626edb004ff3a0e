package logic

import "github.com/talcheck/tal/formulae"

// A Contract describes code that, for all values of some variables, takes the
// memory of one formula, returns that of another, and touches nothing else.
type Contract struct {
	// Requires is "exists x. F", even if there is no x. Ensures may mention x.
	Requires, Ensures *formulae.Formula
}

// Call has prove pay for a contract with a part of Δ, and returns what that
// buys, or nil. The rest of Δ stays: this is the frame rule.
func (m Memory) Call(contract *Contract, prove func()) (ensures *formulae.Formula) {
	m.call = call{contract: contract, depth: m.depth}
	prove()
	ensures, m.call = m.call.continuation, call{}
	return ensures
}

// Contract returns the contract that waits to be paid for, or nil.
func (c *Context) Contract() *Contract { return c.call.contract }

// Pay uses up the lines that prove the contract's precondition. The plan starts
// with the witnesses.
func (c *Context) Pay(plan Plan, prove func()) {
	contract := c.call.contract
	require(contract != nil && c.depth == c.call.depth && !c.glancing, "Pay: no contract waits here")
	in := c.introduction(plan, prove)
	first := in.next()
	require(first.Rule == Witness, "Pay: the plan has no witnesses")
	binding := witnesses(contract.Requires, first.Witnesses)
	in.introduce(contract.Requires.Body(), formulae.Root, &binding)
	for _, l := range c.used[in.first:] {
		c.unlink(l)
	}
	c.used, c.call.contract, c.call.continuation = c.used[:in.first], nil, c.bind(contract.Ensures, &binding)
}
