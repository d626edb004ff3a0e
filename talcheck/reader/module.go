package reader

import (
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// This file reads the labels that have no code: static data and imports.

// declaration reads what follows the keyword data or const.
func (s *scanner) declaration(keyword span, linkage machine.Linkage) int {
	kind, name := dataItem, wordAt(s.text, skipBlanks(s.text, int(keyword.end)))
	if keyword.in(s.text) == "const" {
		kind = constItem
	}
	return s.symbol(kind, linkage, name, quoting.extent(s.text, int(name.end)))
}

// imported reads what follows the keyword extern or foreign.
func (s *scanner) imported(keyword span, linkage machine.Linkage) int {
	text := s.text
	word := wordAt(text, skipBlanks(text, int(keyword.end)))
	switch next, name := afterColon(text, word), word.in(text); {
	case next != 0 && startsAnnotation(text, skipSpace(text, next)):
		return s.symbol(labelItem, linkage, word, toBrace.extent(text, skipSpace(text, next)))
	case name == "proc":
		word = wordAt(text, skipBlanks(text, int(word.end)))
		return s.symbol(procItem, linkage, word, inClauses.extent(text, int(word.end)))
	case (name == "data" || name == "const") && linkage == machine.Imported:
		return s.declaration(word, linkage)
	}
	s.faults.add(diag.Syntax, keyword, `%q takes the header of a proc, or a label with its annotation; "extern" also takes data and const`, keyword.in(text))
	return int(infixed.extent(text, int(keyword.end)).end)
}

func (s *scanner) symbol(kind itemKind, linkage machine.Linkage, name, text span) int {
	if label := name.in(s.text); !isLabel(label) || linkage != machine.Private && !machine.IsSymbol(label) {
		s.faults.add(diag.Syntax, name, "expected a name; one that other files know has only ASCII letters, digits and _")
	} else {
		s.symbols = append(s.symbols, symbol{item{kind: kind, name: name, text: text}, linkage})
	}
	return int(text.end)
}

// exportList reads what follows the keyword export.
func (s *scanner) exportList(keyword span) int {
	list := infixed.extent(s.text, int(keyword.end))
	for i := int(list.start); ; i++ {
		name := wordAt(s.text, skipSpace(s.text, i))
		i = skipSpace(s.text, int(name.end))
		if !machine.IsSymbol(name.in(s.text)) || name.end > list.end || name.end < list.end && s.text[i] != ',' {
			s.faults.add(diag.Syntax, keyword, `"export" takes names of ASCII letters, digits and _, with commas between them`)
			break
		}
		if s.exports = append(s.exports, name); name.end == list.end {
			break
		}
	}
	return int(list.end)
}

// A symbol is a label that has no code in this file.
type symbol struct {
	item
	linkage machine.Linkage
}

// noCode is the type of the label of static data: nothing may jump there.
var noCode = formulae.Code(formulae.False)

// linkSymbols adds a block for each symbol, and marks the exports. A file that
// lists none exports every proc.
func (l *linker) linkSymbols() {
	var exports []span
	for _, c := range l.chunks {
		for _, s := range c.symbols {
			l.linkSymbol(s)
		}
		exports = append(exports, c.exports...)
	}
	for i := range l.program.Blocks {
		if b := &l.program.Blocks[i]; exports == nil && b.Proc && b.Defined() && machine.IsSymbol(b.Name) {
			b.Linkage = machine.Exported
		}
	}
	for _, name := range exports {
		switch block, ok := l.global.blocks[name.in(l.text)]; {
		case !ok:
			l.unknownLabel(&l.global, name)
		case !l.program.Blocks[block].Defined() || l.types[block].phrase == nil && l.program.Blocks[block].Data == nil:
			l.faults.add(diag.Misplaced, name, "a file exports only its own procs, annotated labels and data")
		default:
			l.program.Blocks[block].Linkage = machine.Exported
			l.notes.Refer(name.pos(), l.program.Blocks[block].Pos)
		}
	}
}

func (l *linker) linkSymbol(s symbol) {
	set, name := l.program.Set, s.name.in(l.text)
	if set.Convention == nil {
		l.faults.add(diag.Misplaced, s.name, "%s has no static data and no imports", set.Dialect.Name)
		return
	}
	if name == "main" {
		l.faults.add(diag.ReservedName, s.name, "main is the entry, and cannot name data or an import")
		return
	}
	var annotation occurrence
	var data *machine.Data
	if s.kind == labelItem || s.kind == procItem {
		annotation = l.phrases.add(s.kind, s.text.text(l.text), nil, nil)
	} else if data = l.readData(&s.item); strings.ContainsAny(name, ".$") || !l.scope.DeclareAtom(data.Atom) && !l.isTaken(name) {
		l.faults.add(diag.ReservedName, s.name, "%s cannot name static data, because formulae could not mention it", syntax.Quote(name))
		return
	}
	l.openBlock(&s.item, annotation)
	l.closeBlock(false)
	b := &l.program.Blocks[len(l.program.Blocks)-1]
	if b.Linkage, b.Data = s.linkage, data; data != nil {
		b.Type = noCode
		l.notes.Declare(data.Atom, b.Pos)
	}
}

func (l *linker) isTaken(name string) bool {
	_, taken := l.global.blocks[name]
	return taken
}
