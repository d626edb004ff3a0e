// Package native turns checked x86 programs into assembly, C headers, objects
// and executables for Linux. It does no checking itself.
//
// The assembly is written from the instructions that the checker saw, and never
// from their source, which the assembler might read otherwise.
package native

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/x86"
)

// A Kind is what is being built.
type Kind uint8

const (
	// An Executable shows no name but main, so that none replaces one of libc's.
	Executable Kind = iota
	// An Object shows its exports too, and leaves signals to its host.
	Object
)

// The exit statuses of an executable that stops safely.
const (
	StatusAborted   = 120 // at ud2
	StatusGuardPage = 121
)

// The reasons why a program has no native form.
var (
	ErrMachine = errors.New("only x86 programs run natively")
	ErrNoMain  = errors.New("there is no main to start an executable from")
)

//go:embed stops.asm
var stops string

// Assembly returns position-independent text for GNU as.
func Assembly(p *machine.Program, kind Kind) ([]byte, error) {
	if p.Set != x86.Set {
		return nil, ErrMachine
	}
	if kind == Executable && p.Main < 0 {
		return nil, ErrNoMain
	}
	a := assembler{program: p, pointers: map[int]bool{}}
	a.line(".intel_syntax noprefix\n.text\ntal.start:")
	for i := range p.Blocks {
		if p.Blocks[i].HasCode() {
			a.code(i)
		}
	}
	// In AT&T syntax no name is taken for a register or an operator.
	a.line("tal.end:\n.att_syntax")
	for i := range p.Blocks {
		a.declare(i, kind)
	}
	a.protectGuards()
	if kind == Executable {
		a.line(".section .data.rel.ro, \"aw\"\n.balign 8\ntal.guards:\n\t.quad %s", strings.Join(append(a.guards, "0"), ", "))
		a.line(".set tal.aborted, %d\n.set tal.guard_page, %d\n.set tal.guard_size, %d\n%s", StatusAborted, StatusGuardPage, guardSize, stops)
	}
	a.line(`.section .note.GNU-stack, "", @progbits`)
	return a.Bytes(), nil
}

type assembler struct {
	bytes.Buffer
	program  *machine.Program
	pointers map[int]bool // the blocks whose address is kept in a cell
	guards   []string     // the addresses of guard pages
}

func (a *assembler) line(format string, args ...any) { fmt.Fprintf(a, format+"\n", args...) }

// symbol returns a block's private name. Its number makes it unique, its dots
// set it apart from C's names, and the rest only helps a debugger.
func (a *assembler) symbol(block int) string {
	return fmt.Sprintf("tal.%d.%s", block, strings.Map(func(r rune) rune {
		if machine.IsSymbol("_" + string(r)) {
			return r
		}
		return -1
	}, a.program.Blocks[block].Name))
}

func (a *assembler) pointer(block int) string { return fmt.Sprint("tal.pointer.", block) }

func (a *assembler) code(block int) {
	b := &a.program.Blocks[block]
	if b.Proc {
		a.line(".balign 16")
	}
	a.line("%s:", a.symbol(block))
	for i := range b.Code {
		switch in := &b.Code[i]; {
		case in.Opcode == machine.OpHint:
		case in.HasLabel():
			target := int(in.Immediate)
			text, readsPointer := x86.FormatMovable(in, a.symbol(target), a.pointer(target))
			a.pointers[target] = a.pointers[target] || readsPointer
			a.line("\t%s", text)
		default:
			a.line("\t%s", x86.Set.Format(in, ""))
		}
	}
	if !b.RunsOn {
		a.line("\tud2")
	}
}

// declare writes all that a block needs beside its code.
func (a *assembler) declare(block int, kind Kind) {
	b, symbol := &a.program.Blocks[block], a.symbol(block)
	class := "function"
	switch {
	case b.Data != nil:
		class = "object"
		if b.Defined() {
			a.data(symbol, b.Data)
		}
	case !b.Defined():
		a.line(".text\n%s:\n\tjmp *%s@GOTPCREL(%%rip)", symbol, b.Name)
	}
	if block == a.program.Main || kind == Object && b.Linkage == machine.Exported {
		a.line(".globl %[1]s\n.set %[1]s, %s\n.type %[1]s, @%[3]s", b.Name, symbol, class)
	}
	if a.pointers[block] {
		a.line(".section .data.rel.ro, \"aw\"\n.balign 8\n%s:\n\t.quad %s", a.pointer(block), symbol)
	}
}

// guardSize is more than checked code needs, for the sake of foreign code's frames.
const guardSize = 16 * machine.PageSize

var directives = map[int64]string{1: ".byte", 2: ".short", 4: ".long", 8: ".quad"}

func (a *assembler) data(symbol string, data *machine.Data) {
	nonzero := func(p machine.Piece) bool { return slices.ContainsFunc(p.Values, func(n int64) bool { return n != 0 }) }
	section := ".bss"
	if data.Constant {
		section = ".rodata"
	} else if slices.ContainsFunc(data.Pieces, nonzero) {
		section = ".data"
	}
	a.line(".section %s\n.balign %d", section, data.Alignment())
	pieces := data.Pieces
	if stack := pieces[0]; stack.Offset < 0 {
		a.guard()
		a.line("\t.zero %d", stack.Count)
		pieces = pieces[1:]
	}
	a.line("%s:", symbol)
	for _, p := range pieces {
		if nonzero(p) {
			for values := range slices.Chunk(p.Values, 16) {
				a.line("\t%s %s", directives[p.Width()], strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", "))
			}
		} else if p.Count > 0 {
			a.line("\t.zero %d", p.End()-p.Offset)
		}
		if p.Guarded() {
			a.guard()
		}
	}
}

func (a *assembler) guard() {
	name := fmt.Sprint("tal.guard.", len(a.guards))
	a.guards = append(a.guards, name)
	a.line(".balign %d\n%s:\n\t.zero %d", machine.PageSize, name, guardSize)
}

// protectGuards makes the loader forbid every access to the guard pages, or else stop.
func (a *assembler) protectGuards() {
	if len(a.guards) == 0 {
		return
	}
	a.line(".section .init_array.00101, \"aw\"\n.balign 8\n\t.quad tal.protect\n.text\ntal.unprotected:\n\tud2\ntal.protect:")
	for _, guard := range a.guards {
		const mprotect = 10
		a.line("\tlea %s(%%rip), %%rdi\n\tmov $%d, %%esi\n\txor %%edx, %%edx\n\tmov $%d, %%eax\n\tsyscall", guard, guardSize, mprotect)
		a.line("\ttest %%eax, %%eax\n\tjnz tal.unprotected")
	}
	a.line("\tret")
}
