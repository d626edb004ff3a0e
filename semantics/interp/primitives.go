package interp

import (
	"math/bits"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// primitives is a Machine as the definition of an instruction sees it.
type primitives Machine

type flags struct {
	source       uint8
	width        machine.Width
	a, b, result word
}

func (p *primitives) machine() *Machine { return (*Machine)(p) }

// handle makes a handle on w. Handle 0 is always junk.
func (p *primitives) handle(w word) machine.Value {
	p.values = append(p.values, w)
	return machine.Value(len(p.values) - 1)
}

func (p *primitives) Integer(n int64) machine.Value { return p.handle(integer(n)) }
func (p *primitives) Junk() machine.Value           { return p.handle(junk(machine.Word, p.outcome.Pos)) }

func (p *primitives) Label(block int) machine.Value {
	if block < len(p.program.Blocks) && p.program.Blocks[block].Data != nil {
		return p.handle(p.machine().static(block))
	}
	return p.handle(word{kind: isLabel, ref: int32(block)})
}

func (p *primitives) ReturnAddress() machine.Value {
	return p.handle(word{kind: isLabel, ref: int32(p.block), bits: int64(p.index)})
}

func (p *primitives) Register(r machine.Register) machine.Value       { return p.handle(p.registers[r]) }
func (p *primitives) SetRegister(r machine.Register, v machine.Value) { p.registers[r] = p.values[v] }

func (p *primitives) address(v machine.Value) word {
	w := p.values[v]
	if w.kind != isPlace {
		p.machine().misuse(w, machine.Word, "an address")
	}
	return w
}

func (p *primitives) integer(v machine.Value, width machine.Width, needed string) word {
	w := p.values[v]
	if !w.isInteger(width) {
		p.machine().misuse(w, width, needed)
	}
	return w
}

func (p *primitives) Offset(address machine.Value, n int64) machine.Value {
	return p.handle(p.machine().offset(p.address(address), n))
}

func (p *primitives) Load(address machine.Value, width machine.Width) machine.Value {
	at := p.address(address)
	p.machine().checkAccess(at, width, "reads")
	return p.handle(p.machine().read(at, width))
}

func (p *primitives) Store(address machine.Value, width machine.Width, v machine.Value) {
	at := p.address(address)
	p.machine().checkAccess(at, width, "writes")
	if p.options.Constants != nil || p.areas[at.ref].constant {
		p.machine().checkWritable(at, width)
	}
	p.machine().write(at, width, p.values[v])
}

func (p *primitives) Need(v machine.Value, width machine.Width, class machine.Class) machine.Value {
	if class == machine.IsInteger {
		p.integer(v, width, "an integer")
	} else if p.values[v].kind != isPlace || width != machine.Word {
		p.integer(v, width, "an integer or a place")
	}
	return v
}

func (p *primitives) Compute(op machine.Op, width machine.Width, a, b machine.Value) machine.Value {
	return p.handle(p.machine().compute(op, width, p.values[a], p.values[b]))
}

func (p *primitives) Extract(v machine.Value, offset uint8, width machine.Width, signed bool) machine.Value {
	return p.handle(p.values[v].extract(offset, width, signed, p.outcome.Pos))
}

func (p *primitives) Insert(into machine.Value, offset uint8, width machine.Width, v machine.Value) machine.Value {
	return p.handle(p.values[into].insert(offset, width, p.values[v], p.outcome.Pos))
}

func (p *primitives) Divide(width machine.Width, signed bool, high, low, divisor machine.Value) (quotient, remainder machine.Value) {
	hi, lo := p.integer(high, width, "an integer to divide"), p.integer(low, width, "an integer to divide")
	d := p.integer(divisor, width, "an integer to divide by")
	if d.unsigned(width) == 0 {
		p.machine().stop(Stuck, "divides by zero")
	}
	q, r, ok := machine.Quotient(width, signed, hi.bits, lo.bits, d.bits)
	if !ok {
		p.machine().stop(Stuck, "divides, but the quotient does not fit in %d bits", 8*width)
	}
	return p.Integer(q), p.Integer(r)
}

func (p *primitives) Select(condition, a, b machine.Value) machine.Value {
	switch c := p.values[condition]; {
	case !c.isInteger(1):
		return p.handle(junk(machine.Word, formulae.Pos(c.bytes(p.outcome.Pos).ref)))
	case c.unsigned(1) != 0:
		return a
	}
	return b
}

func (p *primitives) SetFlags(groups machine.FlagGroup, f machine.Flags) {
	for i := range p.flags {
		if groups>>i&1 != 0 {
			to := &p.flags[i]
			to.source, to.width = f.Source, f.Width
			to.a, to.b, to.result = p.values[f.A], p.values[f.B], p.values[f.Result]
		}
	}
}

func (p *primitives) Flags(group machine.FlagGroup) machine.Flags {
	f := &p.flags[bits.TrailingZeros8(uint8(group))]
	if f.source == 0 {
		return machine.Flags{}
	}
	return machine.Flags{Source: f.source, Width: f.width, A: p.handle(f.a), B: p.handle(f.b), Result: p.handle(f.result)}
}

func (p *primitives) NewRegion() machine.Value       { return p.handle(p.machine().newRegion()) }
func (p *primitives) EndRegion(region machine.Value) { p.machine().endRegion(p.values[region]) }

func (p *primitives) Allocate(region machine.Value, n int64) machine.Value {
	return p.handle(p.machine().allocate(p.values[region], n))
}

func (p *primitives) Branch(condition machine.Value, block int) {
	if p.integer(condition, 1, "a condition to branch on").unsigned(1) != 0 {
		p.machine().enter(block, 0)
	}
}

func (p *primitives) Jump(target machine.Value) {
	switch w := p.values[target]; {
	case w.kind == isLabel:
		p.machine().enter(int(w.ref), int(w.bits))
	case w.kind != isOutside:
		p.machine().misuse(w, machine.Word, "a label to jump to")
	case p.outside[w.ref].Annotation == nil && p.set.Convention != nil:
		p.Halt(p.Register(p.set.Convention.Result))
	default:
		p.outcome.Status, p.outcome.Label = Left, p.machine().value(w).Label
	}
}

func (p *primitives) Halt(result machine.Value) {
	p.outcome.Result = p.integer(result, machine.Word, "an integer as the program's result").bits
	p.outcome.Status = Halted
}

func (p *primitives) Abort() {
	if p.outcome.Status, p.outcome.Reason = Aborted, "aborts"; !p.flat && p.block < len(p.program.Blocks) {
		p.outcome.Reason += " in " + p.program.Blocks[p.block].Name
	}
}
