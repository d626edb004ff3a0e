package reader

import (
	"context"
	"slices"
	"sync"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// A linker makes a program of scanned chunks.
type linker struct {
	text    string
	program *machine.Program
	scope   *syntax.Scope
	notes   *syntax.Notes
	faults  faults

	chunks []*chunk
	linked int        // how many of them
	busy   sync.Mutex // while some are being linked

	global, local labels
	types         []occurrence // by block
	hints         []occurrence
	phrases       phrases
	defs, lemmas  []syntax.Text
	modules       modules
	dataSize      int64

	// Where the linker stands.
	inBlock   bool
	proc      *item   // the open one, or nil
	enclosing *phrase // whose variables local annotations may mention
}

func newLinker(set *machine.InstructionSet, text string, chunks []*chunk, notes *syntax.Notes) *linker {
	l := &linker{
		text: text, chunks: chunks, program: &machine.Program{Set: set, Main: -1}, scope: syntax.NewScope(set.Dialect),
		global: labels{blocks: map[string]int32{}}, local: labels{blocks: map[string]int32{}},
		notes: notes, phrases: phrases{apart: notes.HasDeclarations()},
	}
	l.scope.TakeNotes(notes)
	return l
}

// finish completes the program once all chunks are offered, or else returns its errors.
func (l *linker) finish(ctx context.Context) []diag.Diagnostic {
	var all faults
	for _, c := range l.chunks {
		all = append(all, c.faults...)
	}
	l.catchUp()
	l.closeProc()
	l.closeBlock(false)
	l.resolve(&l.local)
	l.linkSymbols()
	l.resolve(&l.global)
	all = slices.Concat(all, l.faults, l.local.faults, l.global.faults, l.declare(), l.annotate(ctx))
	if err := ctx.Err(); err != nil {
		return []diag.Diagnostic{{Code: diag.TooLarge, Message: "reading was stopped: " + err.Error()}}
	}
	return diagnose(all)
}

func (l *linker) linkChunk(c *chunk) {
	from := int32(0)
	giveCode := func(to int32) {
		if l.inBlock && to > from {
			l.program.Blocks[len(l.program.Blocks)-1].Code = c.code[from:to:to]
		} else if to > from {
			l.faults.add(diag.Misplaced, wordAt(l.text, int(c.code[from].Pos-1)), "an instruction needs a label or a proc before it")
		}
		from = to
	}
	for i := range c.items {
		switch it := &c.items[i]; it.kind {
		case labelItem:
			giveCode(it.at)
			l.openLabel(it)
		case procItem:
			giveCode(it.at)
			l.openProc(it)
		case endItem:
			giveCode(it.at)
			if l.proc == nil {
				l.faults.add(diag.Misplaced, it.name, `this "end" has no proc`)
			}
			l.closeBlock(false)
			l.proc, l.enclosing = nil, nil
			l.closeLocality()
		case defItem:
			l.defs = append(l.defs, it.text.text(l.text))
		case importItem:
			l.importModule(it.name.in(l.text), it.name)
		case lemmaItem:
			l.lemmas = append(l.lemmas, it.text.text(l.text))
		case operandItem:
			use := use{&c.code[it.at], it.name, -1}
			if i > 0 && c.items[i-1].kind == withItem {
				use.hint = len(l.hints) - 1
			}
			table := l.labelsFor(it.name.in(l.text))
			table.uses = append(table.uses, use)
		default:
			c.code[it.at].Immediate = int64(len(l.hints))
			l.hints = append(l.hints, l.phrases.add(it.kind, it.text.text(l.text), l.hintScope(), nil))
		}
	}
	giveCode(int32(len(c.code)))
}

// hintScope returns the annotation whose variables a hint here may mention.
func (l *linker) hintScope() *phrase {
	if l.inBlock && l.types[len(l.types)-1].phrase != nil {
		return l.types[len(l.types)-1].phrase
	}
	return l.enclosing
}

func (l *linker) openLabel(it *item) {
	name, text := it.name.in(l.text), it.text.text(l.text)
	var annotation occurrence
	switch {
	case text.Body != "" && isLocal(name):
		annotation = l.phrases.add(labelItem, text, l.enclosing, nil)
	case text.Body != "" || name == "main":
		if annotation = l.phrases.add(labelItem, text, nil, nil); l.proc == nil {
			l.enclosing = annotation.phrase
			l.closeLocality()
		}
	}
	l.closeBlock(true)
	l.openBlock(it, annotation)
}

func (l *linker) openProc(it *item) {
	l.closeProc()
	l.closeBlock(false)
	annotation := l.phrases.add(procItem, it.text.text(l.text), nil, nil)
	l.proc, l.enclosing = it, annotation.phrase
	l.closeLocality()
	l.openBlock(it, annotation)
	if set := l.program.Set; set.Convention == nil {
		l.faults.add(diag.Misplaced, it.name, "%s has no procs; write a label with an annotation", set.Dialect.Name)
	}
}

func (l *linker) closeProc() {
	if l.proc != nil && l.program.Set.Convention != nil {
		l.faults.add(diag.Misplaced, l.proc.name, `proc %s has no "end"`, syntax.Quote(l.proc.name.in(l.text)))
	}
}

func (l *linker) openBlock(it *item, annotation occurrence) {
	name, index := it.name.in(l.text), len(l.program.Blocks)
	table := l.labelsFor(name)
	if earlier, ok := table.blocks[name]; ok && name != "" {
		l.faults.add(diag.Duplicate, it.name, "label %s is declared twice", syntax.Quote(name)).cite(l.program.Blocks[earlier].Pos)
	} else {
		table.blocks[name] = int32(index)
	}
	if name == "nil" || !isLocal(name) && l.scope.IsRegister(name) {
		l.faults.add(diag.ReservedName, it.name, "%s is an operand of its own, and cannot name a label", syntax.Quote(name))
	}
	if name == "main" {
		l.program.Main = index
	}
	l.program.Blocks = append(l.program.Blocks, machine.Block{Name: name, Pos: it.name.pos(), Proc: it.kind == procItem})
	l.types, l.inBlock = append(l.types, annotation), true
}

func (l *linker) closeBlock(runsOn bool) {
	if l.inBlock {
		l.program.Blocks[len(l.program.Blocks)-1].RunsOn, l.inBlock = runsOn, false
	}
}

// declare reads the definitions and the lemmas.
func (l *linker) declare() faults {
	var defFaults, lemmaFaults faults
	defs, errs := l.scope.Define(append(l.modules.defs, l.defs...))
	l.program.Defs = defs
	for _, err := range errs {
		defFaults.addSyntax(err, 0)
	}
	declared := map[string]formulae.Pos{}
	for _, text := range append(l.modules.lemmas, l.lemmas...) {
		lemma, err := l.scope.Lemma(text)
		if earlier, ok := declared[lemma.Name]; err != nil {
			lemmaFaults.addSyntax(err, 0)
		} else if ok {
			lemmaFaults.add(diag.Duplicate, wordAt(l.text, int(lemma.Pos-1)), "lemma %s is declared twice", syntax.Quote(lemma.Name)).cite(earlier)
		} else {
			declared[lemma.Name] = lemma.Pos
			l.program.Lemmas = append(l.program.Lemmas, machine.Lemma(lemma))
		}
	}
	return append(defFaults, lemmaFaults...)
}
