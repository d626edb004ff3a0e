// Package link joins programs that have each been checked alone. The kernel
// must prove that the type of each import follows from that of its export.
package link

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// A File is one part of a program.
type File struct {
	*machine.Program
	Source *diag.Source
}

// A Fault is a diagnostic about one of the files.
type Fault struct {
	Source *diag.Source
	diag.Diagnostic
}

// Options say how to link.
type Options struct {
	// Budget is the number of steps that the proof for one import may take.
	Budget int
	// Partial lets code stay imported, for an object.
	Partial bool
	// Unchecked leaves the proofs out.
	Unchecked bool
}

// A Program is the blocks of some files, with each import replaced by its
// export. It is for running and building: its annotations are not to be checked.
type Program struct {
	Code  *machine.Program
	Files []File
	bases []formulae.Pos // what is added to the positions of each file
}

// Locate returns the file that a position in p comes from, and the position there.
func (p *Program) Locate(pos formulae.Pos) (File, formulae.Pos) {
	after, _ := slices.BinarySearch(p.bases, pos)
	file := max(after-1, 0)
	return p.Files[file], pos - p.bases[file]
}

// A label is a block of a file.
type label struct{ file, block int }

type linker struct {
	Options
	files        []File
	exports      map[string]label
	resolved     map[label]label // imports
	translations map[[2]int]*translation
	faults       []Fault
}

// Link joins one or more files, or else returns their faults.
func Link(files []File, options Options) (*Program, []Fault) {
	l := &linker{Options: options, files: files, exports: map[string]label{}, resolved: map[label]label{}, translations: map[[2]int]*translation{}}
	for _, file := range files[1:] {
		if file.Set != files[0].Set {
			return nil, []Fault{{file.Source, diag.Diagnostic{Code: diag.NoMachine, Message: "this file is for another machine than " + files[0].Source.Name}}}
		}
	}
	l.each(l.export)
	l.each(l.resolve)
	if l.faults != nil {
		return nil, l.faults
	}
	return l.join(), nil
}

func (l *linker) block(at label) *machine.Block { return &l.files[at.file].Blocks[at.block] }

func (l *linker) each(visit func(label, *machine.Block)) {
	for i, file := range l.files {
		for block := range file.Blocks {
			visit(label{i, block}, &file.Blocks[block])
		}
	}
}

func (l *linker) fault(at label, code diag.Code, format string, args ...any) *Fault {
	l.faults = append(l.faults, Fault{l.files[at.file].Source, diag.Diagnostic{Pos: l.block(at).Pos, Code: code, Message: fmt.Sprintf(format, args...)}})
	return &l.faults[len(l.faults)-1]
}

func (l *linker) where(at label) string {
	source := l.files[at.file].Source
	return fmt.Sprintf("%s:%d", source.Name, source.Line(l.block(at).Pos))
}

func (l *linker) export(at label, b *machine.Block) {
	if b.Linkage != machine.Exported && at.block != l.files[at.file].Main {
		return
	}
	if earlier, taken := l.exports[b.Name]; !taken {
		l.exports[b.Name] = at
	} else if fault := l.fault(at, diag.ExportedTwice, "%s is exported here and at %s", b.Name, l.where(earlier)); b.Name != "main" {
		fault.Fix = `a file without an "export" line exports all its procs; list only those that other files use`
	}
}

func (l *linker) resolve(at label, b *machine.Block) {
	if b.Defined() {
		return
	}
	if export, ok := l.exports[b.Name]; ok {
		if l.resolved[at] = export; !l.Unchecked {
			l.match(export, at)
		}
	} else if b.Data != nil || b.Linkage == machine.Imported && !l.Partial {
		fault := l.fault(at, diag.NoExport, "no file exports %s", b.Name)
		fault.Fix = `add the file that has it; or, for unchecked code such as C's, write "foreign"`
		if miss := diag.NearMiss(b.Name, slices.Sorted(maps.Keys(l.exports))); miss != "" {
			fault.Fix = fmt.Sprintf("did you mean %q?", miss)
		}
	}
}

// match proves that an export has the type that an import gives it.
func (l *linker) match(export, imported label) {
	have, want := l.block(export), l.block(imported)
	if (have.Data == nil) != (want.Data == nil) || have.Data != nil && have.Data.Constant != want.Data.Constant {
		l.fault(imported, diag.WrongImport, "%s is %s here, but %s at %s", want.Name, sort(want), sort(have), l.where(export))
		return
	}
	pair := [2]int{export.file, imported.file}
	if l.translations[pair] == nil {
		l.translations[pair] = newTranslation(l.files[export.file].Program, l.files[imported.file].Program)
	}
	translate, cell := l.translations[pair].formula, formulae.NewVar("label", formulae.KindName)
	claim := formulae.Sequent{Vars: []*formulae.Var{cell}, Left: formulae.In(cell.Term(), translate(have.Type)), Right: formulae.In(cell.Term(), want.Type)}
	if have.Data != nil {
		claim = formulae.Sequent{Left: translate(have.Data.Initially()), Right: formulae.Star(want.Data.Initially(), formulae.Top)}
	}
	if proved, err := l.prove(claim); err != nil {
		l.fault(imported, diag.NotProved, "could not compare %s with its export at %s: %v", want.Name, l.where(export), err)
	} else if !proved {
		fault := l.fault(imported, diag.WrongImport, "the type of %s does not follow from that of its export at %s", want.Name, l.where(export))
		fault.Needed, fault.Known = l.describe(want), l.describe(have)
		if differing := l.translations[pair].differing; differing != nil {
			fault.Fix = fmt.Sprintf("the two files define %s differently", differing[0])
		}
	}
}

func (l *linker) prove(claim formulae.Sequent) (proved bool, limit error) {
	defer func() {
		if r := recover(); r != nil {
			if limit, _ = r.(error); !errors.Is(limit, logic.ErrFuel) && !errors.Is(limit, formulae.ErrOverflow) {
				panic(r)
			}
		}
	}()
	return logic.Prove(l.files[0].Set.Dialect, claim, func(c *logic.Context) {
		c.Fuel = l.Budget
		proofs.New(c).Prove()
	}) != nil, nil
}

func sort(b *machine.Block) string {
	switch {
	case b.Data == nil:
		return "code"
	case b.Data.Constant:
		return "a constant"
	}
	return "writable data"
}

func (l *linker) describe(b *machine.Block) string {
	printer := formulae.Printer{Dialect: l.files[0].Set.Dialect}
	switch {
	case b.Data != nil:
		return printer.Formula(b.Data.Initially())
	case b.Contract != nil:
		return b.Contract.Format(&printer)
	}
	return printer.Formula(b.Type)
}

// join puts the blocks in one program.
func (l *linker) join() *Program {
	p := &Program{Code: l.files[0].Program, Files: l.files, bases: []formulae.Pos{0}}
	if len(l.files) == 1 {
		return p
	}
	code := &machine.Program{Set: p.Code.Set, Main: -1}
	var kept []label
	index := map[label]int{}
	l.each(func(at label, _ *machine.Block) {
		if _, replaced := l.resolved[at]; !replaced {
			index[at], kept = len(kept), append(kept, at)
		}
	})
	for imported, export := range l.resolved {
		index[imported] = index[export]
	}
	var hints []int64 // how many come before each file's
	for i, file := range l.files {
		p.bases = append(p.bases, p.bases[i]+formulae.Pos(len(file.Source.Text))+1)
		hints, code.Hints = append(hints, int64(len(code.Hints))), append(code.Hints, file.Hints...)
		code.FiniteStacks = code.FiniteStacks || file.FiniteStacks
		if file.Main >= 0 {
			code.Main = index[label{i, file.Main}]
		}
	}
	for _, at := range kept {
		b := *l.block(at)
		b.Pos, b.Code = b.Pos+p.bases[at.file], slices.Clone(b.Code)
		for i := range b.Code {
			in := &b.Code[i]
			if in.Pos += p.bases[at.file]; in.Opcode == machine.OpHint {
				in.Immediate += hints[at.file]
			} else if in.HasLabel() {
				in.Immediate = int64(index[label{at.file, int(in.Immediate)}])
			}
		}
		code.Blocks = append(code.Blocks, b)
	}
	p.Code, p.bases = code, p.bases[:len(l.files)]
	return p
}
