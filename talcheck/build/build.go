// Package build makes programs from Go values, with no text in between.
//
// Formulae come from package formulae, and instructions from the constructors
// of packages minikam and x86. A Builder holds them to the rules that text is
// held to. It never changes what it is given, so builders in several goroutines
// may share formulae, definitions and labels.
package build

import (
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

// A Label names a block. Instructions may use it before it is placed.
type Label = *machine.Symbol

// NewLabel returns a label that differs from all others. The name may be any
// text, and need not be unique. As in a file, "main" is the entry, and a name
// that starts with a dot is local: it belongs to the latest proc or annotated
// label without a dot, whose variables its annotation may mention.
func NewLabel(name string) Label { return &machine.Symbol{Name: name} }

// A Builder collects one program, in order. Its methods note any fault for
// [Builder.Finish] to report.
type Builder struct {
	program machine.Program
	source  *diag.Source
	pos     formulae.Pos
	faults  []diag.Diagnostic

	uses     []use
	placed   map[Label]placement
	scopes   map[int]scope // by block
	headings map[wording]*heading
	symbols  []symbol
	exports  []use
	owner    int  // the block that local labels now belong to, or -1
	inProc   bool // whether that block is a proc
	plain    bool // whether main has the initial layout

	importer
}

// A placement says which block a label names, and which owner a local one has.
type placement struct{ block, owner int }

// A use is a label that waits for its block.
type use struct {
	label            Label
	pos              formulae.Pos
	block, at, owner int // at is in the block's code
}

// New starts a program for minikam.Set or x86.Set. Positions, and so
// diagnostics, refer to source, which is the front end's own file, or nil.
func New(set *machine.InstructionSet, source *diag.Source) *Builder {
	if source == nil {
		source = diag.NewSource("program", nil)
	}
	b := &Builder{program: machine.Program{Set: set, Main: -1}, source: source, placed: map[Label]placement{}, scopes: map[int]scope{}, headings: map[wording]*heading{}, owner: -1}
	b.importer = newImporter(set.Dialect)
	return b
}

// At sets the position of all that follows: one more than an offset in the
// source's Text, or 0 for none.
func (b *Builder) At(pos formulae.Pos) {
	if pos < 0 || int(pos) > len(b.source.Text)+1 {
		b.fail(diag.Misplaced, "position %d is outside the source", pos)
		return
	}
	b.pos = pos
}

func (b *Builder) fail(code diag.Code, format string, args ...any) {
	if len(b.faults) < reader.MaxErrors {
		b.faults = append(b.faults, diag.Diagnostic{Pos: b.pos, Code: code, Message: fmt.Sprintf(format, args...)})
	}
}

func isLocal(l Label) bool { return l != nil && strings.HasPrefix(l.Name, ".") }

// Place starts a block without annotation, which the checker follows or infers.
// A label called main gets the machine's initial layout.
func (b *Builder) Place(l Label) {
	if l != nil && l.Name == "main" {
		b.plain = true
		b.open(l, machine.Block{Type: b.program.Set.Entry})
	} else {
		b.open(l, machine.Block{})
	}
}

func (b *Builder) open(l Label, block machine.Block) {
	index := len(b.program.Blocks)
	owns := block.Type != nil && !isLocal(l)
	if index > 0 {
		before := &b.program.Blocks[index-1]
		before.RunsOn = !block.Proc && !(owns && b.inProc)
		before.Code, block.Code = slices.Clip(before.Code), before.Code[len(before.Code):]
	}
	if owns {
		b.owner, b.inProc = index, block.Proc
	}
	b.declare(l, block)
}

func (b *Builder) declare(l Label, block machine.Block) {
	if l == nil {
		b.fail(diag.UnknownLabel, "a block needs a label")
		l = NewLabel("")
	}
	if _, again := b.placed[l]; again || l.Name == "main" && b.program.Main >= 0 {
		b.fail(diag.Duplicate, "label %q is placed twice", l.Name)
	}
	if l.Name == "main" {
		b.program.Main = len(b.program.Blocks)
	}
	block.Name, block.Pos = l.Name, b.pos
	b.placed[l] = placement{len(b.program.Blocks), b.owner}
	b.program.Blocks = append(logic.Roomy(b.program.Blocks), block)
}

// Emit adds instructions to the current block.
func (b *Builder) Emit(instructions ...machine.Draft) {
	for i := range instructions {
		switch d := &instructions[i]; {
		case d.Err != nil:
			b.fail(diag.BadOperands, "%v", d.Err)
		case d.Set != b.program.Set, d.Instruction.Opcode == machine.OpHint:
			b.fail(diag.UnknownInstruction, "this is no instruction of %s", b.dialect.Name)
		default:
			if at := b.add(&d.Instruction); d.Instruction.HasLabel() && at >= 0 {
				b.uses = append(logic.Roomy(b.uses), use{d.Target, b.pos, len(b.program.Blocks) - 1, at, b.owner})
			}
		}
	}
}

// add returns the instruction's index in the current block, or -1 if there is none. Blocks
// share chunks of storage: each starts in the room that the one before has left.
func (b *Builder) add(in *machine.Instruction) int {
	if len(b.program.Blocks) == 0 {
		b.fail(diag.Misplaced, "an instruction needs a label or a proc before it")
		return -1
	}
	const largestChunk = 4096
	code := &b.program.Blocks[len(b.program.Blocks)-1].Code
	at := len(*code)
	if at == cap(*code) {
		*code = slices.Grow(*code, max(at, min(8*len(b.program.Blocks), largestChunk)))
	}
	*code = append(*code, *in)
	(*code)[at].Pos = b.pos
	return at
}

// Finish returns the program, which is well formed but not yet checked, or
// else its faults. The builder must not be used again.
func (b *Builder) Finish() (*talcheck.Program, []diag.Diagnostic) {
	p := &b.program
	b.linkSymbols()
	for _, u := range b.uses {
		if block, ok := b.resolve(u); ok {
			code := p.Blocks[u.block].Code
			code[u.at].Immediate = int64(block)
			b.checkWitnesses(code[:u.at], block)
		}
	}
	p.Defs = b.defs
	for _, def := range syntax.Negative(b.defs) {
		b.fail(diag.NotPositive, `%q recurs to the left of "-o" or inside "[G in F]"`, def.Name)
	}
	if b.faults != nil {
		return nil, b.faults
	}
	if b.plain {
		p.Blocks[p.Main].Type = p.Entry()
	}
	name(p)
	b.export()
	if b.faults != nil {
		return nil, b.faults
	}
	program := *p
	program.FiniteStacks = program.DescribesFiniteStack()
	return &talcheck.Program{Program: &program, Source: b.source}, nil
}

func (b *Builder) resolve(u use) (block int, ok bool) {
	b.pos = u.pos
	switch at, placed := b.placed[u.label]; {
	case u.label == nil:
		b.fail(diag.UnknownLabel, "a label is nil")
	case !placed:
		b.fail(diag.UnknownLabel, "label %q is never placed", u.label.Name)
	case isLocal(u.label) && at.owner != u.owner:
		b.fail(diag.UnknownLabel, "label %q is local to another proc or annotated label", u.label.Name)
	default:
		return at.block, true
	}
	return 0, false
}
