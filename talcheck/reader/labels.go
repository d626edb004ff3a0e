package reader

import (
	"maps"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// labels holds the labels of one scope, and the operands that wait for them.
type labels struct {
	blocks map[string]int32
	uses   []use
	faults faults
}

// A use is a label operand.
type use struct {
	in   *machine.Instruction
	name span
	hint int // the index of its "with" hint, or -1
}

func isLocal(name string) bool { return strings.HasPrefix(name, ".") }

func (l *linker) labelsFor(name string) *labels {
	if isLocal(name) {
		return &l.local
	}
	return &l.global
}

// closeLocality ends the scope of the local labels so far.
func (l *linker) closeLocality() {
	l.resolve(&l.local)
	const worthKeeping = 64 // clearing a map takes as long as its greatest size
	if len(l.local.blocks) > worthKeeping {
		l.local.blocks = map[string]int32{}
	}
	clear(l.local.blocks)
}

// resolve points the waiting operands, and the hints about them, at their blocks.
func (l *linker) resolve(table *labels) {
	for _, u := range table.uses {
		name := u.name.in(l.text)
		block, ok := table.blocks[name]
		if u.in.Immediate = int64(block); ok && l.notes != nil {
			l.notes.Refer(u.name.pos(), l.program.Blocks[block].Pos)
		}
		switch {
		case !ok:
			l.unknownLabel(table, u.name)
		case u.hint < 0:
		case l.types[block].phrase == nil:
			table.faults.add(diag.BadOperands, u.name, `%s has no annotation, so no variables for "with"`, syntax.Quote(name))
		default:
			hint := &l.hints[u.hint]
			*hint = l.phrases.add(withItem, syntax.Text{Pos: hint.pos, Body: hint.text}, hint.outer, l.types[block].phrase)
		}
	}
	table.uses = table.uses[:0]
}

func (l *linker) unknownLabel(table *labels, at span) {
	if table.faults.full() {
		return
	}
	name := at.in(l.text)
	f := table.faults.add(diag.UnknownLabel, at, "unknown label %s", syntax.Quote(name))
	if isLocal(name) {
		f.Message += "; a label with a dot is local to its proc, or to the annotated label before it"
	}
	near := slices.Collect(maps.Keys(l.local.blocks))
	for _, register := range l.program.Set.Dialect.Registers {
		near = append(near, register.Name)
	}
	f.word, f.candidates = name, func() []string { return slices.AppendSeq(near, maps.Keys(l.global.blocks)) }
}
