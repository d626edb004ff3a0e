package bench

import (
	"fmt"
	"slices"
)

// A proc is what is known at some point of the proc being generated.
//
// Its frame is, from rsp up: room for a callee's record if it makes calls, the
// spill slots, and the saved registers.
type proc struct {
	*generator
	signature
	pointer      register   // holds the record's address
	free         []register // may be written
	integers     []register // hold integers
	spills       []int      // the width of the integer in each slot, or 0
	spillOffset  int
	frame        int // bytes below the saved registers
	saved        []register
	framePointer bool
	// conditional is set in code that may be skipped, which must leave
	// everything that is known as it found it.
	conditional bool
}

const recordRoom = 24

// procedures emits procs until there are enough instructions, and then main. They
// average about 29 instructions, have no loops and call only earlier procs.
func (g *generator) procedures(options Options) {
	for g.instructions < options.Instructions {
		s, suffix := signature{g.random.IntN(len(records)), 1 + g.random.IntN(3)}, ""
		if options.Distinct {
			suffix = fmt.Sprint(len(g.procs))
		}
		g.proc(procName(len(g.procs)), s.annotation(suffix), s, pick(g, 0, 0, 0, 0, 1, 1, 2))
	}
	g.proc("main", "\n  ensures  { rax[int] }", signature{}, 4)
}

func (g *generator) proc(name, annotation string, s signature, calls int) {
	fmt.Fprintf(g.tal, "\nproc %s%s\n", name, annotation)
	fmt.Fprintf(g.assembly, "\n%s:\n", name)
	p := &proc{generator: g, signature: s, pointer: rdi, integers: s.integerArguments()}
	calls = min(calls, len(g.procs))
	p.prologue(calls > 0)
	for range calls {
		p.statements(1 + g.random.IntN(3))
		p.call(g.random.IntN(len(g.procs)))
	}
	p.statements(5 + g.random.IntN(10))
	p.epilogue()
	g.tal.WriteString("end\n")
	g.procs = append(g.procs, s)
}

func (p *proc) prologue(calls bool) {
	p.saved, p.spills = calleeSaved[:p.random.IntN(3)], make([]int, p.random.IntN(4))
	if calls {
		p.saved, p.spillOffset = calleeSaved[:2+p.random.IntN(3)], recordRoom
	}
	p.free = slices.Concat(scratch, p.saved)
	pushed := 8 + 8*len(p.saved) // with the return address
	if p.framePointer = p.random.IntN(4) == 0; p.framePointer {
		p.emit("push rbp")
		p.emit("mov rbp, rsp")
		pushed += 8
	}
	for _, r := range p.saved {
		p.emit("push %s", r[8])
	}
	if p.frame = p.spillOffset + 8*len(p.spills); calls {
		p.frame += (pushed + p.frame) % 16
	}
	if p.frame > 0 {
		p.emit("sub rsp, %d", p.frame)
	}
	if calls && p.record != 0 {
		p.emit("mov rbx, rdi")
		p.pointer, p.free = rbx, slices.Concat(scratch, p.saved[1:])
	}
	if len(p.integers) == 0 {
		p.emit("mov %s, %d", p.destination()[4], p.constant())
	}
}

func (p *proc) epilogue() {
	if result := p.source(); result != rax {
		p.emit("mov rax, %s", result[8])
	}
	if p.frame > 0 {
		p.emit("add rsp, %d", p.frame)
	}
	for _, r := range slices.Backward(p.saved) {
		p.emit("pop %s", r[8])
	}
	if p.framePointer {
		p.emit("pop rbp")
	}
	p.emit("ret")
}

// call passes the proc's own record if it has the right layout, and otherwise
// one that it builds in its frame.
func (p *proc) call(index int) {
	callee := p.procs[index]
	ownRecord := callee.record == p.record
	if record := records[callee.record]; !ownRecord {
		for i, f := range record {
			p.emit("mov %s, %s", memory(f.width, "rsp", offsetOf(record, i)), p.value(f.width))
		}
	}
	for _, r := range callee.integerArguments() {
		if from := p.source(); from != r {
			p.emit("mov %s, %s", r[8], from[8])
		}
	}
	switch {
	case callee.record == 0:
	case ownRecord:
		p.emit("mov rdi, %s", p.pointer[8])
	default:
		p.emit("mov rdi, rsp")
	}
	p.emit("call %s", procName(index))
	p.integers = slices.DeleteFunc(p.integers, func(r register) bool { return !slices.Contains(p.saved, r) })
	p.integers = append(p.integers, rax)
}

// source returns a register that holds an integer.
func (p *proc) source() register { return pick(p.generator, p.integers...) }

// destination returns a register that is about to be given an integer.
func (p *proc) destination() register {
	if p.conditional {
		return p.source()
	}
	r := pick(p.generator, p.free...)
	if !slices.Contains(p.integers, r) {
		p.integers = append(p.integers, r)
	}
	return r
}

// constant returns an integer that fits every width.
func (p *proc) constant() int { return 1 + p.random.IntN(100) }

// value returns an integer operand that is not in memory.
func (p *proc) value(width int) string {
	if p.random.IntN(3) == 0 {
		return fmt.Sprint(p.constant())
	}
	return p.source()[width]
}

func (p *proc) spillSlot(i int) string {
	offset := p.spillOffset + 8*i
	if p.framePointer {
		return memory(p.spills[i], "rbp", offset-p.frame-8*len(p.saved))
	}
	return memory(p.spills[i], "rsp", offset)
}

func memory(width int, base string, offset int) string {
	if offset == 0 {
		return fmt.Sprintf("%s ptr [%s]", sizes[width], base)
	}
	return fmt.Sprintf("%s ptr [%s%+d]", sizes[width], base, offset)
}
