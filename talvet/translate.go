package talvet

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// A translation is one function as a program for the checker.
type translation struct {
	*contract
	*machine.Program
	pkg            *assembled
	function       *listing.Function
	signature      *types.Signature
	requirement    *requirement
	extension      x86.Extension
	entry          int             // the block
	plain          []machine.Block // without what only helps the checker
	tried, gambled []trial
	random         *rand.Rand // of the gambles

	statics   []machine.Block
	symbols   []listing.Symbol // of the statics
	labels    []int            // the block of each, among those with code
	sites     []site           // by Pos
	current   *listing.Instruction
	downwards bool                     // whether it comes after STD, and before CLD
	counted   int64                    // bytes from SP up to the frame, by the assembler's count of the pushes before current
	callsOut  bool                     // whether a call is not checked in line
	skewed    map[formulae.Pos]*object // whose alignment an instruction has failed on
	inlined   []*listing.Function      // being translated, the outermost first
}

// A site is what a position of the program stands for.
type site struct {
	*listing.Instruction
	x86.Access
	duty *duty
}

// A duty is an assertion, and what to say if it fails.
type duty struct {
	code     diag.Code
	message  string
	register machine.Register // whose earlier change is to blame, or NoRegister
}

// A refusal is the panic of a translation that meets something unsupported.
type refusal struct {
	at   listing.Position // or none, for the function's own
	what string
}

func refuse(at listing.Position, format string, args ...any) {
	panic(refusal{at, fmt.Sprintf(format, args...)})
}

func (t *translation) unsupported(why string) { refuse(t.current.Position, "%s%s", t.current, why) }

// unknown refuses the current instruction, in whatever form it has.
func (t *translation) unknown() {
	if t.current.IsRaw() {
		t.unsupported(", among raw bytes that talvet cannot decode; write the instruction by name")
	}
	t.unsupported(", which is not among the instructions and operands that talvet knows")
}

// maxSites bounds a function with all that it inlines.
const maxSites = 200_000

func translate(pkg *assembled, f *listing.Function, a assumptions) *translation {
	d := pkg.declarations[f.Symbol]
	t := &translation{contract: newContract(pkg.Types, f, d, a), pkg: pkg, function: f, signature: d.signature, sites: make([]site, 1), skewed: map[formulae.Pos]*object{}}
	t.Program = &machine.Program{Set: t.extension.Set(), Main: -1}
	if len(a.null) > 0 {
		t.Set.NullPage = nullPage
	}
	t.requirement = t.require(pkg.Types, a.conditions)
	t.facts = append(t.facts, t.requirement.holds)
	t.current = &listing.Instruction{Position: f.Position, Mnemonic: "TEXT"}
	t.place(t.newLabel())
	if !f.NoSplit { // the prologue may grow the stack
		t.assertArgumentsMapped()
	}
	t.body(f, 0, t.leave)

	t.entry, t.Blocks = len(t.statics), append(t.statics, t.Blocks...)
	for _, b := range t.Blocks {
		for i := range b.Code {
			if in := &b.Code[i]; in.HasLabel() {
				in.Immediate = int64(t.entry + t.labels[in.Immediate])
			}
		}
	}
	for _, o := range t.objects {
		if t.Set.LowNames = append(t.Set.LowNames, o.base); t.mayBeNil(o) {
			t.Set.NullableNames = append(t.Set.NullableNames, o.base)
		}
		if r, ok := a.residues[o.name]; ok && o.kind < ofStatic {
			t.facts = append(t.facts, formulae.Aligned(o.base.Term().Plus(-r.value), r.modulus))
		}
	}
	entry := &t.Blocks[t.entry]
	entry.Name, entry.Type, entry.Proc = "entry", t.formula(), true
	t.keepGosRules()
	t.plain = slices.Clone(t.Blocks)
	t.keepQuotients()
	t.forgetDeadRegisters()
	return t
}

func (t *translation) newSite(s site) formulae.Pos {
	s.Instruction = t.current
	if t.sites = append(t.sites, s); len(t.sites) > maxSites {
		refuse(listing.Position{}, "more than %d instructions", maxSites)
	}
	return formulae.Pos(len(t.sites) - 1)
}

func (t *translation) newLabel() int {
	t.labels = append(t.labels, -1)
	return len(t.labels) - 1
}

// place starts a block. The one before runs into it, unless it has been ended.
func (t *translation) place(label int) {
	t.labels[label] = len(t.Blocks)
	t.Blocks = append(t.Blocks, machine.Block{Name: fmt.Sprint(".L", label), Pos: t.newSite(site{}), RunsOn: true})
}

func (t *translation) last() *machine.Block { return &t.Blocks[len(t.Blocks)-1] }

func (t *translation) emit(in machine.Instruction, s site) {
	in.Pos = t.newSite(s)
	t.last().Code = append(t.last().Code, in)
}

// intel reads an instruction of the checker's own subset.
func (t *translation) intel(text string) (in machine.Instruction) {
	if _, err := x86.Set.Parse(text, &in); err != nil {
		t.unknown()
	}
	return in
}

func (t *translation) jump(in machine.Instruction, label int) {
	in.Immediate = int64(label)
	t.emit(in, site{})
}

func (t *translation) goTo(label int) {
	t.jump(t.intel("jmp L"), label)
	t.last().RunsOn = false
}

func (t *translation) stop() {
	t.emit(t.intel("ud2"), site{})
	t.last().RunsOn = false
}

// assert has the checker prove something of a part of the machine.
func (t *translation) assert(f *formulae.Formula, d duty) {
	t.Hints = append(t.Hints, machine.Hint{Kind: machine.Assert, Formula: f})
	t.emit(machine.Instruction{Opcode: machine.OpHint, Immediate: int64(len(t.Hints) - 1)}, site{duty: &d})
}

// spAt says that SP is depth bytes below the frame.
func (t *translation) spAt(depth int64) *formulae.Formula {
	return formulae.Star(formulae.In(register(x86.RSP), formulae.Single(t.stack.base.Term().Plus(-depth))), formulae.Top)
}

func (t *translation) assertSP(depth int64) {
	t.assert(t.spAt(depth), duty{diag.NotRestored, "SP is not restored", x86.RSP})
}

// mayPanic reports whether an access may be through nil.
func (t *translation) mayPanic() bool {
	return len(t.null) > 0 || slices.ContainsFunc(t.objects, t.mayBeNil)
}

// aligningRoom is how far SP may sink to reach a boundary. The linker leaves no stack for more.
const aligningRoom = 64

// assertUnwinding asserts what the runtime takes for granted when a signal stops the function.
// It looks for the caller by the assembler's count, unless the function is marked as setting SP.
// Even then it starts a panic by writing under SP, which must be in the frame or just below.
func (t *translation) assertUnwinding() {
	if !t.inlined[len(t.inlined)-1].SetsSP {
		t.assert(t.spAt(t.counted), duty{diag.NotRestored, "SP may not be where the assembler's count of pushes has it, and the runtime unwinds by that count", machine.NoRegister})
		return
	}
	if !t.mayPanic() {
		return
	}
	k := formulae.NewVar("k", formulae.KindInteger)
	t.assert(formulae.Exists([]*formulae.Var{k}, formulae.Star(
		formulae.In(register(x86.RSP), formulae.Single(t.stack.base.Term().Add(k.Term()))),
		formulae.Compare(formulae.Number(-pushed(t.function)-aligningRoom), formulae.OpLessEqual, k.Term()),
		formulae.Compare(k.Term(), formulae.OpLessEqual, formulae.Number(t.function.ArgumentsStart())), formulae.Top)),
		duty{diag.NotRestored, "SP may leave the frame, and the panic for a nil pointer would write below it", machine.NoRegister})
}

// restore asserts what the caller expects of registers.
func (t *translation) restore() {
	t.assertSP(0)
	if !t.function.SavesBP {
		t.assert(formulae.Star(t.atEntry(x86.RBP), formulae.Top),
			duty{diag.NotRestored, "BP is not restored, and the assembler saves it only for a function with a frame", x86.RBP})
	}
	if g := t.atEntry(x86.R14); t.function.ABIInternal {
		t.assert(formulae.Star(g, formulae.Top), duty{diag.NotRestored, "R14 is not restored, and ABIInternal keeps the goroutine there", x86.R14})
	}
}

// leave returns to Go.
func (t *translation) leave() {
	t.restore()
	for _, r := range t.results {
		why := " may be neither nil nor an aligned part of memory that the function was given"
		if t.noEscape {
			why = " may be neither nil nor static data, though the declaration says //go:noescape"
		}
		t.assert(t.returned(r), duty{diag.BadResult, "the result " + r.name + why, machine.NoRegister})
	}
	_, start := layOut(t.signature.Params(), "", t.function.ArgumentsStart())
	results, _ := layOut(t.signature.Results(), "ret", start)
	if i := slices.IndexFunc(results, t.isSealed); i >= 0 {
		refuse(listing.Position{}, "the result %s, which is private to another package", results[i].name)
	}
	t.assertBools("result", results)
	t.stop()
}

// body translates the reachable code of a function, which runs under depth
// bytes of return addresses, and ends each path with ret.
func (t *translation) body(f *listing.Function, depth int64, ret func()) {
	if slices.Contains(t.inlined, f) {
		t.unsupported(", which is recursive")
	}
	if f.Unread != "" {
		refuse(f.Position, "a function with %s, by which the runtime may misread its stack", f.Unread)
	}
	t.inlined = append(t.inlined, f)
	reached, targets := reach(f)
	labels := map[int64]int{}
	for _, pc := range targets {
		labels[pc] = t.newLabel()
	}
	pushing, counted := hasPushes(f), depth
	for i := range f.Code {
		in := &f.Code[i]
		t.counted, counted = counted, counted+in.Pushes()
		if !reached[i] {
			continue
		}
		t.current = in
		label, labelled := labels[in.PC]
		if labelled && t.labels[label] < 0 {
			if t.place(label); pushing {
				t.assertUnwinding()
			}
		}
		t.counted = counted
		pc, jumps := target(in)
		if t.downwards && (labelled || jumps || in.Leaves || stops(in) || in.Mnemonic == "CALL") {
			t.unsupported(", which is not in a straight line between STD and CLD")
		}
		switch {
		case in.Prefix == "" && (in.Mnemonic == "STD" || in.Mnemonic == "CLD"):
			if t.downwards = in.Mnemonic == "STD"; t.downwards && t.mayPanic() {
				t.unsupported(", after which a nil pointer would panic with the direction flag set")
			}
		case in.Mnemonic == "LOCK" && (i+1 == len(f.Code) || !lockable(f.Code[i+1])):
			t.assert(formulae.False, duty{diag.MayTrap, "LOCK traps, since the next instruction cannot take it", machine.NoRegister})
		case jumps:
			t.branch(labels[pc])
		case in.Prefix != "":
			t.repeat()
		case in.Mnemonic == "RET" && in.Leaves:
			ret()
		case in.Mnemonic == "JMP" && in.Leaves:
			t.tailCall(depth, ret)
		case in.Mnemonic == "JMP":
			t.callee()
			t.unsupported(", which leaves the frame on the stack; RET with that operand takes it down")
		case in.Mnemonic == "CALL":
			t.call(depth)
		case stops(in):
			t.stop()
		default:
			t.instruction()
		}
	}
	t.last().RunsOn = false
	t.inlined = t.inlined[:len(t.inlined)-1]
}

func target(in *listing.Instruction) (pc int64, ok bool) {
	if len(in.Operands) == 1 && in.Operands[0].Kind == listing.Target && in.Prefix == "" && (in.Mnemonic[0] == 'J' || in.Mnemonic == "LOOP") {
		return in.Operands[0].Value, true
	}
	return 0, false
}

func stops(in *listing.Instruction) bool {
	return in.Mnemonic == "UD2" || in.Mnemonic == "UNDEF" || in.Mnemonic == "INT" && in.String() == "INT $3"
}

// reach finds the instructions that control can get to, and the PCs that they jump to.
func reach(f *listing.Function) (reached []bool, targets []int64) {
	reached = make([]bool, len(f.Code))
	for pending := []int{0}; len(pending) > 0; pending = pending[1:] {
		for i := pending[0]; i < len(f.Code) && !reached[i]; i++ {
			in := &f.Code[i]
			reached[i] = true
			if pc, ok := target(in); ok {
				to, found := slices.BinarySearchFunc(f.Code, pc, func(in listing.Instruction, pc int64) int { return int(in.PC - pc) })
				if !found {
					refuse(in.Position, "%s, a jump into the middle of an instruction", in.Mnemonic)
				}
				pending, targets = append(pending, to), append(targets, pc)
			}
			if in.Mnemonic == "RET" || in.Mnemonic == "JMP" || stops(in) {
				break
			}
		}
	}
	slices.Sort(targets)
	return reached, slices.Compact(targets)
}

func (t *translation) branch(label int) {
	switch name := t.current.Mnemonic; {
	case name == "JMP":
		t.goTo(label)
	case name == "JCXZQ":
		t.jump(t.extension.BranchOnCount(true), label)
	case name == "LOOP":
		t.emit(t.extension.CountDown(), site{})
		t.jump(t.extension.BranchOnCount(false), label)
	default:
		t.jump(t.intel("j"+conditions[name[1:]]+" L"), label)
	}
}

// repeat spells REP out as a loop.
func (t *translation) repeat() {
	in, again, done := t.current, t.newLabel(), t.newLabel()
	kind := in.Mnemonic[:len(in.Mnemonic)-1]
	compares := kind == "CMPS" || kind == "SCAS"
	if len(in.Operands) > 0 || !compares && (in.Prefix != "REP" || kind != "MOVS" && kind != "STOS" && kind != "LODS") {
		t.unknown()
	}
	t.place(again)
	t.jump(t.extension.BranchOnCount(true), done)
	t.instruction()
	t.emit(t.extension.CountDown(), site{})
	if compares {
		t.jump(t.intel(map[string]string{"REP": "jne L", "REPN": "je L"}[in.Prefix]), done)
	}
	t.goTo(again)
	t.place(done)
}
