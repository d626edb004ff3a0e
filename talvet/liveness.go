package talvet

import (
	"math"
	"math/bits"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// kept returns the registers that a caller relies on, as a mask.
func (t *translation) kept() uint16 {
	kept := uint16(1 << x86.RSP)
	if !t.function.SavesBP {
		kept |= 1 << x86.RBP
	}
	if t.function.ABIInternal {
		kept |= 1 << x86.R14
	}
	return kept
}

func (t *translation) usage(in *machine.Instruction) (u usage) {
	if in.Opcode != machine.OpHint {
		t.Set.Step(&u, in)
	}
	return u
}

// keepQuotients copies the result of a shift to a register that the function never uses,
// up to a later mask of the bits that it dropped. An annotation can speak only of what some
// cell holds, and the tail after a loop that counts n>>2 down needs to know how n&3 relates.
func (t *translation) keepQuotients() {
	used := t.kept()
	for _, block := range t.Blocks {
		for i := range block.Code {
			u := t.usage(&block.Code[i])
			used |= u.read | u.written
		}
	}
	type shift struct {
		block, index int
		register     machine.Register
	}
	shifts := map[int64]shift{} // the latest of each, by the mask
	type insertion struct {
		block, index int
		to, from     machine.Register
	}
	var insertions []insertion
	for b, block := range t.Blocks {
		for i, in := range block.Code {
			source := t.sites[in.Pos].Instruction
			if len(source.Operands) != 2 || source.Operands[0].Kind != listing.Constant || source.Operands[1].Kind != listing.Register {
				continue
			}
			switch n, stem := source.Operands[0].Value, source.Mnemonic[:len(source.Mnemonic)-1]; {
			case (stem == "SHR" || stem == "SAR") && 0 < n && n <= 8:
				shifts[1<<n-1] = shift{b, i, in.Operands[0].Register}
			case (stem == "AND" || stem == "TEST") && used != math.MaxUint16:
				if s, ok := shifts[n]; ok && s.block < b {
					spare := machine.Register(bits.TrailingZeros16(^used))
					insertions, used = append(insertions, insertion{s.block, s.index + 1, spare, s.register}, insertion{b, i, spare, spare}), used|1<<spare
					delete(shifts, n)
				}
			}
		}
	}
	slices.SortFunc(insertions, func(a, b insertion) int { return b.index - a.index })
	for _, at := range insertions {
		move, block := t.intel("mov "+x86.RegisterName(at.to, word)+", "+x86.RegisterName(at.from, word)), &t.Blocks[at.block]
		move.Pos = block.Code[max(at.index-1, 0)].Pos
		block.Code = slices.Insert(slices.Clone(block.Code), at.index, move)
	}
}

// forgetDeadRegisters makes junk of registers that nothing will read, before
// each jump and label. Forgetting is always safe, and leaves inference less to relate.
func (t *translation) forgetDeadRegisters() {
	uses := make([][]usage, len(t.Blocks))
	for b, block := range t.Blocks {
		uses[b] = make([]usage, len(block.Code))
		for i := range block.Code {
			uses[b][i] = t.usage(&block.Code[i])
		}
	}
	atStart := make([]uint16, len(t.Blocks)+1)
	// walk goes back through a block, telling visit what is live before each jump and at the end.
	walk := func(b int, visit func(index int, live uint16)) (live uint16) {
		block := &t.Blocks[b]
		if block.RunsOn {
			live = atStart[b+1]
			visit(len(block.Code), live)
		}
		for i, in := range slices.Backward(block.Code) {
			if live = live&^uses[b][i].written | uses[b][i].read; in.HasLabel() {
				live |= atStart[in.Immediate]
				visit(i, live)
			}
		}
		return live
	}
	for changed := true; changed; {
		changed = false
		for b := range slices.Backward(t.Blocks) {
			if live := walk(b, func(int, uint16) {}); live != atStart[b] {
				atStart[b], changed = live, true
			}
		}
	}
	for b, block := range t.Blocks {
		code := slices.Clone(block.Code)
		walk(b, func(index int, live uint16) {
			forget := t.extension.Forget(^(live | t.kept()))
			if forget.Pos = block.Pos; index > 0 {
				forget.Pos = block.Code[index-1].Pos
			}
			code = slices.Insert(code, index, forget)
		})
		t.Blocks[b].Code = code
	}
}

// firstChange returns the first instruction that writes a register, or 0.
func (t *translation) firstChange(r machine.Register) formulae.Pos {
	for _, block := range t.plain {
		for _, in := range block.Code {
			if t.usage(&in).written>>r&1 != 0 {
				return in.Pos
			}
		}
	}
	return 0
}

// A usage is a machine that only notes which registers an instruction reads and writes.
type usage struct {
	machine.Machine // for the primitives that x86 never uses
	read, written   uint16
}

func (u *usage) Register(r machine.Register) machine.Value {
	u.read |= 1 << r &^ u.written
	return 0
}

func (u *usage) SetRegister(r machine.Register, _ machine.Value) { u.written |= 1 << r }

type value = machine.Value

func (*usage) Integer(int64) value                                   { return 0 }
func (*usage) Junk() value                                           { return 0 }
func (*usage) Label(int) value                                       { return 0 }
func (*usage) Offset(value, int64) value                             { return 0 }
func (*usage) Load(value, machine.Width) value                       { return 0 }
func (*usage) Store(value, machine.Width, value)                     {}
func (*usage) Compute(machine.Op, machine.Width, value, value) value { return 0 }
func (*usage) Extract(value, uint8, machine.Width, bool) value       { return 0 }
func (*usage) Insert(value, uint8, machine.Width, value) value       { return 0 }
func (*usage) Select(_, _, _ value) value                            { return 0 }
func (*usage) SetFlags(machine.FlagGroup, machine.Flags)             {}
func (*usage) Flags(machine.FlagGroup) machine.Flags                 { return machine.Flags{} }
func (*usage) Branch(value, int)                                     {}
func (*usage) Jump(value)                                            {}
func (*usage) Abort()                                                {}

func (*usage) Divide(_ machine.Width, _ bool, _, _, _ value) (_, _ value) { return 0, 0 }
