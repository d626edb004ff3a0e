package native

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/x86"
)

// Header returns C declarations of a program's exported procs, under their contracts.
func Header(p *machine.Program) ([]byte, error) {
	if p.Set != x86.Set {
		return nil, ErrMachine
	}
	var out bytes.Buffer
	out.WriteString("// Written by talcheck. A routine is safe if its caller provides what it requires.\n" +
		"#include <stdint.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n")
	for i := range p.Blocks {
		b := &p.Blocks[i]
		if b.Linkage != machine.Exported || b.Contract == nil || i == p.Main {
			continue
		}
		printer := formulae.Printer{Dialect: p.Set.Dialect}
		fmt.Fprintf(&out, "\n// %s\n%s\n", strings.ReplaceAll(b.Contract.Format(&printer), "\n", "\n// "), prototype(b))
	}
	out.WriteString("\n#ifdef __cplusplus\n}\n#endif\n")
	return out.Bytes(), nil
}

var (
	arguments = x86.Set.Convention.Arguments
	keywords  = strings.Fields(`alignas alignof asm auto bool break case char const constexpr continue default do double else enum
		extern false float for goto if inline int long nullptr register restrict return short signed sizeof static
		static_assert struct switch thread_local true typedef typeof union unsigned void volatile while`)
)

func prototype(b *machine.Block) string {
	if slices.Contains(keywords, b.Name) {
		return "// C cannot call " + b.Name + ", whose name is a keyword."
	}
	before, after := describe(b.Contract.Requires), describe(b.Contract.Ensures)
	var parameters []string
	for r, register := range x86.Set.Dialect.Registers {
		r := machine.Register(r)
		_, needed := before.cells[register]
		_, changed := after.cells[register]
		if needed && !slices.Contains(arguments, r) || changed && slices.Contains(x86.Set.Convention.CalleeSaved, r) {
			return fmt.Sprintf("// C cannot call %s, whose contract speaks of %s.", b.Name, register.Name)
		}
	}
	used := 0
	for i, r := range arguments {
		typ := before.cType(r)
		if parameters = append(parameters, cmp.Or(typ, "int64_t")); typ != "" {
			used = i + 1
		}
	}
	result := strings.Replace(cmp.Or(after.cType(x86.RAX), "void")+" ", "* ", "*", 1)
	return fmt.Sprintf("%s%s(%s);", result, b.Name, cmp.Or(strings.Join(parameters[:used], ", "), "void"))
}

// A description says what a clause puts in each register and at each name.
type description struct {
	cells    map[*formulae.Var]*formulae.Formula
	readable map[*formulae.Var]*formulae.Formula
	opened   map[*formulae.Def]int
}

func describe(clause *formulae.Formula) description {
	d := description{map[*formulae.Var]*formulae.Formula{}, map[*formulae.Var]*formulae.Formula{}, map[*formulae.Def]int{}}
	d.add(clause)
	return d
}

func (d description) add(f *formulae.Formula) {
	const mostOpenings = 16 // of one definition, so that recursion ends
	switch f.Op {
	case formulae.OpIn, formulae.OpAt:
		if earlier, ok := d.cells[f.Term.Head()]; ok && pointee(earlier) != pointee(f.Body()) {
			d.cells[f.Term.Head()] = formulae.Any
		} else {
			d.cells[f.Term.Head()] = f.Body()
		}
	case formulae.OpReadable:
		d.readable[f.Term.Head()] = f.Parts[1]
	case formulae.OpCall:
		if d.opened[f.Def]++; d.opened[f.Def] <= mostOpenings {
			d.add(f.Unfold())
		}
	case formulae.OpStar, formulae.OpAdjacent, formulae.OpWith, formulae.OpChoice, formulae.OpExists:
		for _, part := range f.Parts {
			d.add(part)
		}
	}
}

// cType returns the type of what a register holds, or "" if it is not mentioned.
func (d description) cType(r machine.Register) string {
	typ := d.cells[x86.Set.Dialect.Registers[r]]
	switch {
	case typ == nil:
		return ""
	case typ.Op == formulae.OpCode || typ.Op == formulae.OpRef:
		return "void *"
	case typ.Op != formulae.OpSingle || typ.Term.Head() == nil:
		return "int64_t"
	case d.cells[typ.Term.Head()] != nil:
		return pointee(d.cells[typ.Term.Head()]) + " *"
	case d.readable[typ.Term.Head()] != nil:
		return "const " + pointee(d.readable[typ.Term.Head()]) + " *"
	}
	return "void *"
}

func pointee(run *formulae.Formula) string {
	switch {
	case run.Op == formulae.OpArray:
		return pointee(run.Body())
	case run.Op == formulae.OpInt:
		return "int64_t"
	case run.Width != 0 && run.Signed:
		return fmt.Sprintf("int%d_t", 8*run.Width)
	case run.Width != 0:
		return fmt.Sprintf("uint%d_t", 8*run.Width)
	}
	return "void"
}
