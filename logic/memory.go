package logic

import "github.com/talcheck/tal/formulae"

// A Memory is a context whose Δ describes a running machine. Its own methods
// are no rules of the logic: they change what is described, and only the typing
// of instructions may call them. Provers get the Context alone.
type Memory struct{ *Context }

// call is the state of a call whose target is being proved.
type call struct {
	hole         *formulae.Formula // the type of the return address
	depth        int
	continuation *formulae.Formula // the code type that the target asks of it
	contract     *Contract         // if the target is known to keep what it is not given
}

// NewMemory returns a memory for Enter to describe.
func NewMemory(dialect *formulae.Dialect) Memory { return Memory{newContext(dialect)} }

// Commit gives up every mark, and the memory that going back would need.
func (m Memory) Commit() {
	m.trail, m.moves, m.narrowed, m.aged = m.trail[:0], m.moves[:0], m.narrowed[:0], 0
}

// Jump reports whether prove shows that Δ entails a precondition.
func (m Memory) Jump(precondition *formulae.Formula, prove func()) bool {
	m.goal, m.at, m.jumping = precondition, formulae.Root, true
	prove()
	return m.closed
}

// ReturnAddress returns the type of a new label, which the next Jump may take
// to have one code type of its choice.
func (m Memory) ReturnAddress() *formulae.Formula {
	m.call = call{hole: m.arena.Leaf(formulae.OpVariable, m.newVar("return", formulae.KindType).Term()), depth: m.depth}
	return m.call.hole
}

// Continuation returns the code type that the return address must have, or nil.
func (c *Context) Continuation() *formulae.Formula { return c.call.continuation }

// Hole returns the type of the return address, during a call.
func (c *Context) Hole() *formulae.Formula { return c.call.hole }

// Resume goes on after a jump from another precondition. Θ stays true, since
// it says nothing of memory.
func (m Memory) Resume(precondition *formulae.Formula) Line {
	for len(m.Lines()) > 0 {
		m.retire(m.Lines()[0])
	}
	m.state = state{program: true, depth: m.depth}
	return m.add(precondition, formulae.Root, 0)
}

// Bound learns what follows from a register's having a singleton type.
func (m Memory) Bound(singleton *formulae.Formula) { m.termOf(singleton) }

// Arena returns the storage of what the rules make. Only once nothing mentions
// any of that may it be recycled.
func (m Memory) Arena() *formulae.Arena { return &m.arena }

// Stop ends a run that is safe whatever Δ holds.
func (m Memory) Stop() { m.closed = true }

// Store replaces a run by one of the same size.
func (m Memory) Store(l Line, run *formulae.Formula) {
	h := m.get(l)
	require(!m.glancing && IsRun(h.formula) && !IsReserve(h.formula) && m.Same(m.Size(h.formula), m.Size(run)), "Store: not a run of that size")
	m.set(l, run, h.place)
	m.lines[l].held = 0
}

// Hold marks a cell with a number for its value. Rules keep the mark on the
// line, since they change only how the cell is described; Store removes it.
func (m Memory) Hold(l Line, value int32) { m.edit(l).held = value }

// Held returns the mark of a line that is one cell, or 0.
func (m Memory) Held(l Line) int32 {
	if !m.Has(l) || m.lines[l].held == 0 || !m.lines[l].formula.IsType() {
		return 0
	}
	return m.lines[l].held
}

// Unpack returns the type of a value that has an existential one, with new variables.
func (m Memory) Unpack(exists *formulae.Formula) *formulae.Formula { return m.open(exists) }

// Coerces reports whether prove shows that every value of one type has another.
func (m Memory) Coerces(have, want *formulae.Formula, prove func()) bool {
	return m.premise(func() {
		m.base, m.goal, m.at, m.jumping = len(m.live), want, m.newVar("cell", formulae.KindName).Term(), false
		m.add(have, m.at, 0)
	}, prove)
}

// Written records that a place has been written.
func (m Memory) Written(p formulae.Term) { m.touched = append(Roomy(m.touched), p) }

// Gain adds new memory to Δ, and Lose takes a line's memory away.
func (m Memory) Gain(f *formulae.Formula, p formulae.Term) Line { return m.add(f, p, 0) }

func (m Memory) Lose(l Line) {
	m.retire(l)
	m.unlink(l)
}

// NewVar returns a variable about which nothing is known.
func (m Memory) NewVar(name string, kind formulae.Kind) *formulae.Var { return m.newVar(name, kind) }

// Define returns a new integer. It lies in r, and satisfies d unless that is nil.
func (m Memory) Define(r Range, d Definition) formulae.Term { return m.newInteger(r, d) }

// Assume adds a fact that the machine guarantees.
func (m Memory) Assume(f Fact) { m.assume(f) }

// Discard drops lines that lie under a dead region, and the region's status if
// that is the last of them. It is a rule of jumps, and not of the logic.
func (c *Context) Discard(status Line, lines []Line) {
	c.expect(status, formulae.OpDead, "Discard: the region is not dead")
	region := c.Place(status)
	require(c.jumping, "Discard: only a jump may drop a dead region")
	require(region.Kind() == formulae.KindName && region.Head().Register == 0, "Discard: not a region")
	for _, l := range lines {
		require(c.Has(status) && (l == status || c.Under(l, region)), "Discard: a line is not in the region")
		Memory{c}.Lose(l)
	}
}

// Under reports whether every cell of a line lies inside a region. It takes
// r[f] to lie in r, although f could name a place from the root: to drop such a
// cell is a leak, but is safe.
func (c *Context) Under(l Line, region formulae.Term) bool {
	return c.under(c.Formula(l), c.Place(l), c.Normal(region), nil)
}

// under is Under for f @ p, within calls whose bodies are taken to lie there.
func (c *Context) under(f *formulae.Formula, p, region formulae.Term, calls []*formulae.Formula) bool {
	switch {
	case f.IsFact() || f.Op == formulae.OpEmp || f.Op == formulae.OpFalse:
		return true
	case f.Op == formulae.OpTop || f.Op == formulae.OpWand || f.Op == formulae.OpForall:
		return false
	case IsRun(f):
		p = p.Parent()
	case f.Op == formulae.OpIn:
		return c.under(f.Body(), p.Child(f.Term), region, calls)
	case f.Op == formulae.OpAt:
		return c.under(f.Body(), f.Term, region, calls)
	case f.Op == formulae.OpCall:
		return c.callUnder(f, p, region, calls)
	case formulae.OpStar <= f.Op && f.Op <= formulae.OpChoice || f.Op == formulae.OpExists:
		return all(f.Parts, func(part *formulae.Formula) bool { return c.under(part, p, region, calls) })
	}
	for p = c.Normal(p); !p.IsRoot() && !p.Equal(region); {
		p = p.Parent()
	}
	return !p.IsRoot()
}

// callUnder argues by induction on the definition, for all values of the
// arguments that are neither the region nor formulae.
func (c *Context) callUnder(call *formulae.Formula, p, region formulae.Term, calls []*formulae.Formula) bool {
	args := make([]formulae.Arg, len(call.Parts))
	for i, part := range call.Parts {
		param := call.Def.Params[i]
		if args[i] = part.Arg(); param.Kind != formulae.KindFormula && !c.Normal(part.Term).Equal(region) {
			args[i] = param.Arg()
		}
	}
	general := formulae.At(p, formulae.Call(call.Def, args...))
	if !all(calls, func(outer *formulae.Formula) bool { return outer.Body().Def != call.Def }) {
		return !all(calls, func(outer *formulae.Formula) bool { return !c.equal(outer, general) })
	}
	return c.under(c.Body(general.Body()), p, region, append(calls, general))
}
