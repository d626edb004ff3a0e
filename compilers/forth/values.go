package forth

import (
	"slices"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/x86"
)

// rax, rcx and rdx hold nothing from one op to the next.
const (
	spaceRegister = x86.R15 // the start of data space
	limitRegister = x86.R14 // how far the stack may grow
)

var (
	argumentRegisters = []machine.Register{x86.RDI, x86.RSI, x86.R8, x86.R9, x86.R10, x86.R11}
	savedRegisters    = []machine.Register{x86.RBX, x86.RBP, x86.R12, x86.R13} // by C, but not by words
	cellRegisters     = slices.Concat(argumentRegisters, savedRegisters)

	rax, rcx, rdx, rsp = x86.Reg(x86.RAX), x86.Reg(x86.RCX), x86.Reg(x86.RDX), x86.Reg(x86.RSP)
)

// A home is where a cell is kept. Several cells may share one.
type home struct {
	class class
	at    int // the register, the slot of the frame, or the condition
}

type class uint8

const (
	nowhere class = iota // the cell is a constant
	inRegister
	inSlot
	inFlags // only at the top of the stack
)

func registerHome(r machine.Register) home { return home{inRegister, int(r)} }

func (h home) register() machine.Register { return machine.Register(h.at) }

func (h home) operand() x86.Operand {
	if h.class == inSlot {
		return x86.Mem(x86.RSP, cellSize*int64(h.at))
	}
	return x86.Reg(h.register())
}

// A value is what a home holds, plus n. So stack words, constants and most
// additions need no instruction.
type value struct {
	home
	n     int64
	fixed bool // it is a loop's limit, which is the same on every path
}

func constant(n int64) value { return value{n: n} }

func (v value) isConstant() bool { return v.class == nowhere }

// isSmall reports whether n can be an immediate, even after origin is subtracted.
func isSmall(n int64) bool { return -1<<30 <= n && n <= 1<<30 }

// stacks says where the cells of both stacks are, at one point of the code.
type stacks struct {
	data, returns []value
	here          int64 // the value of HERE, or 0 if it is not known
	burden        int   // roughly, what the checker has learnt since the last annotation
}

func (s *stacks) clone() *stacks {
	return &stacks{slices.Clone(s.data), slices.Clone(s.returns), s.here, s.burden}
}

// top returns the cell that lies n down on the data stack.
func (s *stacks) top(n int) *value { return &s.data[len(s.data)-1-n] }

func (s *stacks) push(values ...value) { s.data = append(s.data, values...) }
func (s *stacks) drop(n int)           { s.data = s.data[:len(s.data)-n] }

func (s *stacks) pop() value {
	v := *s.top(0)
	s.drop(1)
	return v
}

// users counts the cells that are kept in a home.
func (s *stacks) users(h home) (n int) {
	for _, stack := range [...][]value{s.data, s.returns} {
		for _, v := range stack {
			if v.home == h {
				n++
			}
		}
	}
	return n
}

// freeRegister returns a register that holds no cell. It may spill the deepest.
func (g *generator) freeRegister() machine.Register {
	for _, r := range cellRegisters {
		if g.users(registerHome(r)) == 0 {
			return r
		}
	}
	const working = 3 // cells at the top, which the op is likely to need
	split := max(0, len(g.data)-working)
	cells := slices.Concat(g.data[:split], g.returns, g.data[split:])
	victim := cells[slices.IndexFunc(cells, func(v value) bool { return v.class == inRegister })].home
	g.spill(victim, 0)
	return victim.register()
}

// freeSlot returns the first slot that holds no cell.
func (s *stacks) freeSlot() home {
	used := make([]bool, len(s.data)+len(s.returns)+1)
	for _, stack := range [...][]value{s.data, s.returns} {
		for _, v := range stack {
			if v.class == inSlot && v.at < len(used) {
				used[v.at] = true
			}
		}
	}
	return home{inSlot, slices.Index(used, false)}
}

// spill moves a register's cells to the frame, but for those among the top few.
func (g *generator) spill(h home, spared int) {
	slot := g.freeSlot()
	g.store(slot, value{home: h})
	for _, stack := range [...][]value{g.data[:len(g.data)-spared], g.returns} {
		for i := range stack {
			if stack[i].home == h {
				stack[i].home = slot
			}
		}
	}
}

// load puts a value in a register. Like store, it leaves the flags alone.
func (g *generator) load(r machine.Register, v value) {
	switch {
	case v.isConstant():
		g.emit(x86.Mov, x86.Reg(r), x86.Imm(v.n))
	case v.class == inSlot:
		g.emit(x86.Mov, x86.Reg(r), v.operand())
		g.load(r, value{home: registerHome(r), n: v.n})
	case v.n != 0:
		g.emit(x86.Lea, x86.Reg(r), x86.Mem(v.register(), v.n))
	case v.register() != r:
		g.emit(x86.Mov, x86.Reg(r), v.operand())
	}
}

func (g *generator) store(to home, v value) {
	if to.class == inRegister {
		g.load(to.register(), v)
		return
	}
	g.slots = max(g.slots, to.at+1)
	g.emit(x86.Mov, to.operand(), g.storable(v, x86.RAX))
}

// inRegister returns a register that holds v, which may be the scratch one.
func (g *generator) inRegister(v value, scratch machine.Register) x86.Operand {
	if v.class == inRegister && v.n == 0 {
		return v.operand()
	}
	g.load(scratch, v)
	return x86.Reg(scratch)
}

// storable is like inRegister, and may also return an immediate.
func (g *generator) storable(v value, scratch machine.Register) x86.Operand {
	if v.isConstant() && isSmall(v.n) {
		return x86.Imm(v.n)
	}
	return g.inRegister(v, scratch)
}

// readable is like storable, and may also return a slot.
func (g *generator) readable(v value, scratch machine.Register) x86.Operand {
	if v.class == inSlot && v.n == 0 {
		return v.operand()
	}
	return g.storable(v, scratch)
}

func (g *generator) isOwned(v value) bool { return v.class == inRegister && g.users(v.home) == 1 }

// own gives the cell that lies n down a register of its own, which may be changed.
func (g *generator) own(n int) x86.Operand {
	r := g.top(n).register()
	if !g.isOwned(*g.top(n)) {
		r = g.freeRegister()
	}
	g.load(r, *g.top(n))
	*g.top(n) = value{home: registerHome(r)}
	return x86.Reg(r)
}

// result pushes a new cell, and returns the register that is to hold it.
func (g *generator) result() x86.Operand {
	r := g.freeRegister()
	g.push(value{home: registerHome(r)})
	return x86.Reg(r)
}

// settle turns a comparison at the top of the stack into a flag of all bits or none.
func (g *generator) settle() {
	if len(g.data) > 0 && g.top(0).class == inFlags {
		g.emit(x86.Condition(g.pop().at).Set(), rax.Low(1))
		flag := g.result()
		g.emit(x86.Movzx, flag.Low(4), rax.Low(1))
		g.emit(x86.Neg, flag)
	}
}

// move copies values to the homes of others, all at once.
func (g *generator) move(to, from []value) {
	type move struct {
		to   home
		from value
	}
	var pending []move
	for i, v := range to {
		if !v.isConstant() && (v.home != from[i].home || from[i].n != 0) {
			pending = append(pending, move{v.home, from[i]})
		}
	}
	for len(pending) > 0 {
		next := slices.IndexFunc(pending, func(m move) bool {
			return !slices.ContainsFunc(pending, func(other move) bool { return other.to != m.to && other.from.home == m.to })
		})
		if next < 0 { // only cycles are left, and each home has one reader
			g.load(x86.RDX, pending[0].from)
			pending[0].from = value{home: registerHome(x86.RDX)}
			continue
		}
		g.store(pending[next].to, pending[next].from)
		pending = slices.Delete(pending, next, next+1)
	}
}
