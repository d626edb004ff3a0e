package x86

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/talcheck/tal/semantics/machine"
)

//go:generate go run ./internal/tabulate
//go:embed effects.txt
var effectsText string

// moreEffects has the forms that Go's assembler knows and the generated table lacks, or has too narrow.
const moreEffects = `
MOVL = xmm r32! | r32 xmm! | xmm m32! | m32 xmm!
MOVBEW = m16 r16! | r16 m16!
MOVBEL = m32 r32! | r32 m32!
MOVBEQ = m64 r64! | r64 m64!
RDRANDQ RDSEEDQ = r64!
VSQRTPD = bm64 xmm! | bm64 ymm! | bm64 k xmm! | bm64 k ymm!
CVTSD2SQ CVTSS2SQ CVTTSS2SQ = xmm r64!
`

// forms gives each mnemonic's forms. Both are in the Go assembler's spelling and order.
var forms = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(effectsText + moreEffects) {
		if names, row, ok := strings.Cut(line, " = "); ok {
			list := slices.Clip(strings.Split(row, "|"))
			for _, name := range strings.Fields(names) {
				table[name] = append(list, table[name]...)
			}
		}
	}
	return table
})

// What the table does not say.
var (
	// beyondOperands matches instructions that transfer control, use the stack or
	// the system, may trap, or touch memory that no operand names.
	beyondOperands = matching(`^(J|CALL|RET|PUSH|POP[QW]|INT|SYSCALL|UD2|I?DIV[BWLQ]$|LEA|STD|XLAT|MONITOR|MWAIT|CLFLUSH|V?LDMXCSR|V?MASKMOV(DQU|OU)|NOP)`)
	// testsBit matches instructions whose bit number, if in a register, moves the address.
	testsBit = matching(`^BT[CRS]?[WLQ]$`)
	// Vector instructions keep the flags, but for comparesVectors. Others spoil them, but for keepsFlags.
	comparesVectors = matching(`COMIS|^V?PTEST$|^VTEST|^K(OR)?TEST|PCMP[EI]STR`)
	keepsFlags      = matching(`^(BSWAP|PDEP|PEXT|MULX|RORX|S[HA][LR]X|MOV|CRC32|PREFETCH|VZERO|VCVT|CVT|CLD|PAUSE|.FENCE)`)
	// A 16-byte operand of SSE must be aligned, but for toleratesAny. One of AVX need not, but for wantsAligned.
	toleratesAny = matching(`^(MOVOU|MOVUP[SD]|LDDQU|PCMP[EI]STR[IM])$`)
	wantsAligned = matching(`^VMOV(DQA|AP[SD]|NT)`)
)

// matching compiles a pattern when it is first used, so that no command pays for it at the start.
func matching(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(name string) bool { return compiled().MatchString(name) }
}

// An Argument is an operand of an instruction of the table.
type Argument struct {
	Class    Class
	Register machine.Register // of class General
	Value    int64            // of class Constant
}

// A Class is what an Argument is, and starts the names of the table's operands for it.
type Class string

const (
	General  Class = "r"
	Constant Class = "imm"
	Memory   Class = "m"
	Mask     Class = "k"
	XMM      Class = "xmm"
	YMM      Class = "ymm"
	ZMM      Class = "zmm"
)

// An Access is what an instruction does with its memory operand.
type Access struct {
	Size, Alignment int64 // in bytes; the size is 0 if there is no access
	Writes          bool
	Masked          bool // it may leave some of those bytes alone
}

// An effect is all that matters of an instruction whose results are not followed.
type effect struct {
	Access
	outputs     [16]machine.Width // of each register that is written
	spoilsFlags bool
	bitNumber   *machine.Register // that moves the address, or nil
}

var implicitRegisters = map[string]machine.Register{"ax": RAX, "bx": RBX, "cx": RCX, "dx": RDX}

// effectOf looks an instruction up. Where several forms fit, it takes the widest.
func effectOf(mnemonic string, args []Argument) (e effect, ok bool) {
	name, suffixes, _ := strings.Cut(mnemonic, ".")
	if beyondOperands(name) {
		return e, false
	}
	for _, form := range forms()[name] {
		if operands := strings.Fields(form); fits(operands, args, strings.Contains(suffixes, "BCST")) {
			e.include(operands, args)
			ok = true
		}
	}
	has := func(classes ...Class) bool {
		return slices.ContainsFunc(args, func(a Argument) bool { return slices.Contains(classes, a.Class) })
	}
	e.spoilsFlags = comparesVectors(name) || !has(Mask, XMM, YMM, ZMM) && !keepsFlags(name)
	e.Masked = e.Size > 0 && (has(Mask) && name[0] == 'V' || strings.Contains(name, "MASKMOV"))
	if name[0] != 'V' && e.Size == 16 && !toleratesAny(name) || wantsAligned(name) {
		e.Alignment = e.Size
	}
	switch {
	case strings.HasPrefix(name, "PREFETCH"):
		e.Access = Access{}
	case ok && testsBit(name) && args[0].Class == General:
		e.bitNumber = &args[0].Register
	case strings.HasPrefix(name, "CMPXCHG"):
		e.outputs[RAX], e.Writes = machine.Word, e.Size > 0
		for r, width := range e.outputs { // which keep their upper halves if they are not written
			e.outputs[r] = min(2*width, machine.Word)
		}
	}
	return e, ok
}

func fits(operands []string, args []Argument, broadcast bool) bool {
	operands = slices.DeleteFunc(slices.Clone(operands), func(o string) bool { return o[0] == '*' })
	return slices.EqualFunc(operands, args, func(o string, a Argument) bool {
		switch {
		case a.Class == Memory && broadcast:
			return strings.HasPrefix(o, "bm")
		case o == "cl":
			return a == Argument{Class: General, Register: RCX}
		}
		return strings.HasPrefix(o, string(a.Class)) && !strings.HasPrefix(o, "rel")
	})
}

// include adds what a form does.
func (e *effect) include(operands []string, args []Argument) {
	write := func(r machine.Register, zeroExtended bool) {
		if e.outputs[r] = max(e.outputs[r], 4); !zeroExtended {
			e.outputs[r] = machine.Word
		}
	}
	for _, o := range operands {
		o, written := strings.CutSuffix(o, "!")
		if o[0] == '*' {
			if r, general := implicitRegisters[o[len(o)-2:]]; general && written {
				write(r, o[1] == 'e')
			}
			continue
		}
		switch a := args[0]; {
		case a.Class == Memory:
			bits, _ := strconv.ParseInt(strings.TrimLeft(o, "bm"), 10, 64)
			e.Size, e.Writes = max(e.Size, bits/8), e.Writes || written
		case a.Class == General && written:
			write(a.Register, o == "r32")
		}
		args = args[1:]
	}
}

// apply touches the bytes that the instruction touches. What it writes is junk,
// so no pointer survives a trip through a vector register.
func (e *effect) apply(c cpu) {
	if e.Size > 0 {
		start := c.address(machine.Word)
		if e.bitNumber != nil {
			number := c.Extract(c.Register(*e.bitNumber), 0, machine.Width(e.Size), true)
			skipped := c.Compute(machine.ShiftRightSigned, machine.Word, number, c.Integer(3))
			start = c.Compute(machine.Add, machine.Word, start, c.Compute(machine.And, machine.Word, skipped, c.Integer(-e.Size)))
		}
		for done := int64(0); done < e.Size; done += int64(machine.Word) {
			at, width := c.Compute(machine.Add, machine.Word, start, c.Integer(done)), machine.Width(min(e.Size-done, int64(machine.Word)))
			if e.Writes {
				c.Store(at, width, c.Junk())
			} else {
				c.Load(at, width)
			}
		}
		if e.Alignment > 0 {
			c.needZero(c.Compute(machine.And, machine.Word, start, c.Integer(e.Alignment-1)))
		}
	}
	for r, width := range e.outputs {
		if width != 0 {
			c.SetRegister(machine.Register(r), c.Extract(c.Junk(), 0, width, false))
		}
	}
	if e.spoilsFlags {
		c.spoil(machine.AllFlags)
	}
}

// needZero is stuck unless v is 0, as is a division of v:0 by 1.
func (c cpu) needZero(v machine.Value) { c.Divide(machine.Word, false, v, c.Integer(0), c.Integer(1)) }
