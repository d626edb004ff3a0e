package reader

import (
	"context"
	"slices"
	"strings"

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
	faults  faults

	labels       map[label]int32 // to indexes of blocks
	types        []occurrence    // by block
	hints        []occurrence
	phrases      phrases
	defs, lemmas []syntax.Text

	// Where the linker stands.
	inBlock   bool
	proc      *item   // the open one, or nil
	locality  int32   // of dotted labels
	enclosing *phrase // whose variables local annotations may mention
}

// A label's locality is 0 if it is global.
type label struct {
	locality int32
	name     string
}

func newLinker(set *machine.InstructionSet, text string) *linker {
	return &linker{
		text: text, program: &machine.Program{Set: set, Main: -1},
		scope: syntax.NewScope(set.Dialect), locality: 1,
	}
}

// link fills in the program, and returns all the faults.
func (l *linker) link(ctx context.Context, chunks []*chunk) (all faults) {
	blocks := 0
	for _, c := range chunks {
		blocks += c.blocks
		all = append(all, c.faults...)
	}
	l.program.Blocks, l.types = make([]machine.Block, 0, blocks), make([]occurrence, 0, blocks)
	l.labels = make(map[label]int32, blocks)
	for _, c := range chunks {
		l.linkChunk(c)
	}
	l.closeProc()
	l.closeBlock(false)
	return slices.Concat(all, l.faults, l.resolveOperands(chunks), l.declare(), l.annotate(ctx))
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
			l.locality++
		case defItem:
			l.defs = append(l.defs, it.text.text(l.text))
		case lemmaItem:
			l.lemmas = append(l.lemmas, it.text.text(l.text))
		case operandItem:
			c.code[it.at].Immediate = int64(l.locality) // until all labels are known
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
			l.locality++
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
	l.locality++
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
	key := labelIn(l.locality, name)
	if earlier, ok := l.labels[key]; ok && name != "" {
		l.faults.add(diag.Duplicate, it.name, "label %s is declared twice", syntax.Quote(name)).cite(l.program.Blocks[earlier].Pos)
	} else {
		l.labels[key] = int32(index)
	}
	if l.scope.IsRegister(name) || name == "nil" {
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

func isLocal(name string) bool { return strings.HasPrefix(name, ".") }

func labelIn(locality int32, name string) label {
	if isLocal(name) {
		return label{locality, name}
	}
	return label{0, name}
}

// resolveOperands points label operands, and the hints about them, at their blocks.
func (l *linker) resolveOperands(chunks []*chunk) (errs faults) {
	for _, c := range chunks {
		for i, it := range c.items {
			if it.kind != operandItem {
				continue
			}
			in, name := &c.code[it.at], it.name.in(l.text)
			locality := int32(in.Immediate)
			block, ok := l.labels[labelIn(locality, name)]
			if in.Immediate = int64(block); !ok {
				f := errs.add(diag.UnknownLabel, it.name, "unknown label %s", syntax.Quote(name))
				f.word, f.candidates = name, func() []string { return l.visibleLabels(locality) }
			} else if i > 0 && c.items[i-1].kind == withItem {
				target, hint := l.types[block].phrase, &l.hints[c.code[it.at-1].Immediate]
				if target == nil {
					errs.add(diag.BadOperands, it.name, `%s has no annotation, so no variables for "with"`, syntax.Quote(name))
				}
				*hint = l.phrases.add(withItem, syntax.Text{Pos: hint.pos, Body: hint.text}, hint.outer, target)
			}
		}
	}
	return errs
}

// visibleLabels lists the names that an operand might have meant.
func (l *linker) visibleLabels(locality int32) (names []string) {
	for key := range l.labels {
		if key.locality == 0 || key.locality == locality {
			names = append(names, key.name)
		}
	}
	for _, register := range l.program.Set.Dialect.Registers {
		names = append(names, register.Name)
	}
	return names
}

// declare reads the definitions and the lemmas.
func (l *linker) declare() faults {
	var defFaults, lemmaFaults faults
	defs, errs := l.scope.Define(l.defs)
	l.program.Defs = defs
	for _, err := range errs {
		defFaults.addSyntax(err, 0)
	}
	declared := map[string]formulae.Pos{}
	for _, text := range l.lemmas {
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
