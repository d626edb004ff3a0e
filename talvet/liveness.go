package talvet

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/x86"
)

// kept returns the registers that a caller relies on, as a mask.
func (t *translation) kept() uint16 {
	kept := uint16(1 << x86.RSP)
	if !t.function.SavesBP || t.callsOut {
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
