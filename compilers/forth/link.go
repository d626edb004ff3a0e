package forth

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/x86"
)

// stackSize is how many bytes of the process's stack recursion may take.
const stackSize = 7 << 20

// The C functions that end a program. They differ so that the interpreter,
// which only names the one that a run left by, can tell the two ends apart.
const (
	failFunction = "exit"
	byeFunction  = "_exit"
)

// A linker makes one typed program of the procs of words.
type linker struct {
	*build.Builder
	*program
	options     Options
	tokensAllot bool

	space       *machine.Data
	system      *formulae.Formula // what every word needs and gives back
	scratch     *formulae.Formula
	foreign     map[string]build.Label
	labels      map[*word]build.Label
	queue       []*word
	dispatchers map[[2]int]*word
	signatures  map[string]build.Signature
	annotations map[occupancy]*formulae.Formula
	spent       int
}

// What the output may cost, in all. Inlining, and annotations that describe deep
// stacks, can make it far larger than the program.
const (
	maxSpent        = 8_000_000
	instructionCost = 4
	blockCost       = 24 // of a proc or an annotated label
	describedCost   = 6  // of a cell in an annotation
)

func (l *linker) spend(cost int, pos formulae.Pos) {
	if l.spent += cost; l.spent > maxSpent {
		panic(fault(TooLarge, pos, "the code for the program is too large"))
	}
}

func generate(p *program, source *diag.Source, options Options) (*talcheck.Program, []diag.Diagnostic) {
	l := &linker{
		Builder: build.New(x86.Set, source), program: p, options: options,
		tokensAllot: slices.ContainsFunc(p.tokens, func(w *word) bool { return w.allots }),
		labels:      map[*word]build.Label{}, dispatchers: map[[2]int]*word{},
		signatures: map[string]build.Signature{}, annotations: map[occupancy]*formulae.Formula{},
	}
	space := build.NewLabel("space")
	l.declare(space)
	l.entry(space) // main's word comes first, since it finds the values of objects
	for _, w := range p.words {
		if w.effect != nil {
			l.label(w)
		}
	}
	for ; len(l.queue) > 0; l.queue = l.queue[1:] {
		l.proc(l.queue[0])
	}
	return l.Finish()
}

// label returns the label of a word's proc, and sees that there will be one.
func (l *linker) label(w *word) build.Label {
	if l.labels[w] == nil {
		l.labels[w], l.queue = build.NewLabel(labelName(w.name)), append(l.queue, w)
	}
	return l.labels[w]
}

var inLabels = strings.NewReplacer(".", "dot", "(", "", ")", "")

// labelName keeps a word from being taken for the entry or for a local label.
func labelName(name string) string {
	if name == "main" {
		return "forth_main"
	}
	return inLabels.Replace(name)
}

// entry generates main, which keeps C's convention around the program.
func (l *linker) entry(space build.Label) {
	main := build.NewLabel("main")
	l.Export(main)
	l.Proc(main, build.Signature{Requires: l.space.Initially(), Ensures: formulae.Star(holding(x86.RAX, formulae.Int), formulae.Top)})
	saved := x86.Set.Convention.CalleeSaved
	for _, r := range saved {
		l.Emit(x86.Push.Of(x86.Reg(r)))
	}
	l.Emit(x86.Sub.Of(rsp, x86.Imm(cellSize)),
		x86.Lea.Of(x86.Reg(spaceRegister), x86.To(space)), x86.Lea.Of(x86.Reg(limitRegister), x86.Mem(x86.RSP, -stackSize)),
		x86.Call.Of(x86.To(l.label(l.main))), x86.Add.Of(rsp, x86.Imm(cellSize)))
	for _, r := range slices.Backward(saved) {
		l.Emit(x86.Pop.Of(x86.Reg(r)))
	}
	l.Emit(x86.Mov.Of(rax, x86.Imm(0)), x86.Ret.Of())
}
