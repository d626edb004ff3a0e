package reader

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/library"
)

// modules holds what a program takes from the library.
type modules struct {
	names        []string
	defs, lemmas []syntax.Text
}

// importList reads "import a, b", and returns the offset after it.
func (s *scanner) importList(keyword span) int {
	rest := statementAt(s.text, skipBlanks(s.text, int(keyword.end)))
	next := int(rest.start)
	for entry := range strings.SplitSeq(rest.in(s.text), ",") {
		name := wordAt(s.text, skipBlanks(s.text, next))
		if next += len(entry) + 1; name.empty() || name.in(s.text) != strings.TrimSpace(entry) {
			s.faults.add(diag.Syntax, keyword, `"import" takes the names of modules, with commas between them`)
			break
		}
		s.add(importItem, name, name)
	}
	return int(rest.end)
}

// importModule adds a module, after those that it imports. All that it declares
// has the position at which the program names it.
func (l *linker) importModule(name string, at span) {
	if slices.Contains(l.modules.names, name) || l.faults.full() {
		return
	}
	machine := l.program.Set.Dialect.Name
	text, ok := library.Module(machine, name)
	if !ok {
		known := library.Modules(machine)
		l.faults.add(diag.UnknownName, at, "there is no module %s for %s; there are %s", syntax.Quote(name), machine, strings.Join(known, ", ")).suggest(name, known)
		return
	}
	l.modules.names = append(l.modules.names, name)
	set, start, _ := readMachine(&diag.Source{Text: text}) // the library's tests read every module
	module := &chunk{scanned: scanned{text: text}, start: start}
	newScanner(set, 0).scan(module)
	for _, it := range module.items {
		switch declared := (syntax.Text{Pos: at.pos(), Body: it.text.in(text), Pinned: true}); it.kind {
		case importItem:
			l.importModule(declared.Body, at)
		case defItem:
			l.modules.defs = append(l.modules.defs, declared)
		case lemmaItem:
			l.modules.lemmas = append(l.modules.lemmas, declared)
		}
	}
}
