package talcheck

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// String returns p as text that [Read] accepts, and that gets the same verdict.
func (p *Program) String() string {
	w := programWriter{Program: p.Program, scopes: make([]*printScope, len(p.Blocks))}
	w.line("machine %s", p.Set.Dialect.Name)
	w.declarations()
	var scope *printScope
	for i := range p.Blocks {
		b := &p.Blocks[i]
		if scope == nil || b.Type != nil && !strings.HasPrefix(b.Name, ".") && (scope.proc == nil || !p.Blocks[i-1].RunsOn) {
			scope = w.newScope(b)
		}
		w.scopes[i] = scope
	}
	for i := range p.Blocks {
		if !p.Blocks[i].HasCode() {
			w.header(i)
		}
	}
	for i := range p.Blocks {
		if p.Blocks[i].HasCode() {
			w.block(i)
		}
	}
	return w.String()
}

// ReturnType returns the code type of a proc's return address.
func ReturnType(proc *machine.Block) *formulae.Formula {
	entry := proc.Type.Body()
	var find func(f *formulae.Formula) *formulae.Formula
	find = func(f *formulae.Formula) *formulae.Formula {
		if f.Op == formulae.OpIn && f.Term.Equal(entry.Vars[0].Term()) {
			return f.Body()
		}
		for _, part := range slices.Backward(f.Parts) {
			if found := find(part); found != nil {
				return found
			}
		}
		return nil
	}
	return find(entry)
}

type programWriter struct {
	strings.Builder
	*machine.Program
	scopes []*printScope // by block
}

// A printScope spells the variables of a label and of those that belong to it.
type printScope struct {
	formulae.Printer
	proc             *machine.Block
	returnType, name *formulae.Formula
}

func (w *programWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// newScope first spells the names that are not ours to choose. The block may be nil.
func (w *programWriter) newScope(b *machine.Block) *printScope {
	s := &printScope{Printer: formulae.Printer{Dialect: w.Set.Dialect}}
	for i := len(w.Blocks) - 1; i >= 0 && !w.Blocks[i].HasCode(); i-- {
		if data := w.Blocks[i].Data; data != nil {
			s.Term(data.Atom.Term())
		}
	}
	if b == nil || b.Type == nil {
		return s
	}
	if b.Proc {
		s.proc = b
		if !slices.ContainsFunc(w.Defs, func(d *formulae.Def) bool { return d.Name == "return" }) {
			s.returnType, s.name = ReturnType(b), formulae.Variable(formulae.NewVar("return", formulae.KindType))
			s.Formula(s.name)
		}
	}
	for _, v := range b.Type.Body().Vars {
		s.Term(v.Term())
	}
	return s
}

func (s *printScope) formula(f *formulae.Formula) string {
	if s.returnType != nil {
		f = abbreviate(f, s.returnType, s.name)
	}
	return s.Formula(f)
}

func (s *printScope) codeType(f *formulae.Formula) string {
	return strings.TrimPrefix(s.formula(formulae.Code(f)), "code ")
}

func (w *programWriter) declarations() {
	for _, def := range w.Defs {
		w.line("%s", w.newScope(nil).Def(def))
	}
	for _, lemma := range w.Lemmas {
		w.line("lemma %s: %s", lemma.Name, w.newScope(nil).Sequent(lemma.Sequent))
	}
	var exports []string
	usual := true
	for i := range w.Blocks {
		b := &w.Blocks[i]
		if b.Linkage == machine.Exported {
			exports = append(exports, b.Name)
		}
		usual = usual && (b.Linkage == machine.Exported) == (b.Proc && b.Defined() && machine.IsSymbol(b.Name))
	}
	if !usual && exports != nil {
		w.line("export %s", strings.Join(exports, ", "))
	}
}

func (w *programWriter) header(block int) {
	b, s := &w.Blocks[block], w.scopes[block]
	w.WriteString(map[machine.Linkage]string{machine.Imported: "extern ", machine.Foreign: "foreign "}[b.Linkage])
	switch {
	case b.Data != nil:
		w.data(b.Name, b.Data)
	case b.Proc:
		w.proc(b, s)
	case b.Type == nil || block == w.Main && b.Type.Equal(w.Entry()):
		w.line("%s:", b.Name)
	default:
		w.line("%s: %s", b.Name, s.codeType(b.Type.Body()))
	}
}

func (w *programWriter) proc(b *machine.Block, s *printScope) {
	filler := formulae.NewFiller(w.Set.Dialect)
	mentioned, hidden := filler.Mentioned(b.Contract.Requires)|filler.Mentioned(b.Contract.Ensures), 2
	for _, r := range w.Set.Convention.CalleeSaved {
		if !mentioned.Has(w.Set.Dialect.Registers[r]) {
			hidden++
		}
	}
	var declared []string
	for _, v := range b.Type.Body().Vars[hidden:] {
		declared = append(declared, s.Term(v.Term())+":"+v.Kind.String())
	}
	if declared == nil {
		w.line("proc %s", b.Name)
	} else {
		w.line("proc %s forall %s.", b.Name, strings.Join(declared, ", "))
	}
	if b.Contract.Stack != nil {
		w.line("  stack    { %s }", s.Term(*b.Contract.Stack))
	}
	w.line("  requires { %s }\n  ensures  { %s }", s.Formula(b.Contract.Requires), s.Formula(b.Contract.Ensures))
}

func (w *programWriter) data(name string, data *machine.Data) {
	var pieces []string
	for _, p := range data.Pieces {
		switch {
		case p.Cell == formulae.Below:
			pieces = append(pieces, fmt.Sprintf("more<(%d)", p.Count))
		case p.Cell == formulae.Above:
			pieces = append(pieces, fmt.Sprintf("more>(%d)", p.Count))
		case p.Cell.Op == formulae.OpJunk:
			pieces = append(pieces, fmt.Sprintf("junk(%d)", p.Count))
		case p.Count == 0:
			pieces = append(pieces, fmt.Sprintf(`%s("")`, p.Cell))
		case p.Values == nil:
			pieces = append(pieces, fmt.Sprintf("array(%d, %s)", p.Count, p.Cell))
		default:
			values := make([]string, len(p.Values))
			for i, n := range p.Values {
				values[i] = strconv.FormatInt(n, 10)
			}
			pieces = append(pieces, fmt.Sprintf("%s(%s)", p.Cell, strings.Join(values, ", ")))
		}
	}
	keyword := "data"
	if data.Constant {
		keyword = "const"
	}
	w.line("%s %s = %s", keyword, name, strings.Join(pieces, " :: "))
}

func (w *programWriter) block(block int) {
	b, s := &w.Blocks[block], w.scopes[block]
	if block == 0 || s != w.scopes[block-1] {
		w.line("")
	}
	w.header(block)
	var witnesses []machine.Witness
	for i := range b.Code {
		in := &b.Code[i]
		if in.Opcode == machine.OpHint {
			witnesses = w.hint(&w.Hints[in.Immediate], s)
			continue
		}
		label := ""
		if in.HasLabel() {
			label = w.Blocks[in.Immediate].Name
		}
		w.WriteString("    " + w.Set.Format(in, label))
		for separator := " with "; len(witnesses) > 0; witnesses, separator = witnesses[1:], ", " {
			value := witnesses[0].Arg.Formula
			if value == nil {
				value = formulae.Operand(witnesses[0].Arg.Term)
			}
			w.WriteString(separator + w.scopes[in.Immediate].Term(witnesses[0].Var.Term()) + " = " + s.formula(value))
		}
		w.WriteByte('\n')
	}
	if s.proc != nil && !b.RunsOn {
		w.line("end")
	}
}

// hint writes a hint, or returns the witnesses that go after the next instruction.
func (w *programWriter) hint(h *machine.Hint, s *printScope) []machine.Witness {
	switch h.Kind {
	case machine.Assert:
		if h.Formula.Op == formulae.OpExists {
			w.line("    assert { %s }", s.formula(h.Formula))
		} else {
			w.line("    assert %s", s.codeType(h.Formula))
		}
	case machine.Fold:
		w.line("    fold %s", s.formula(h.Formula))
	case machine.Unfold:
		w.line("    unfold %s", s.formula(h.Formula))
	case machine.Share:
		var types []string
		for _, part := range h.Formula.Parts {
			types = append(types, s.formula(part))
		}
		w.line("    share %s [%s]", s.Term(h.Formula.Term), strings.Join(types, ", "))
	}
	return h.Witnesses
}
