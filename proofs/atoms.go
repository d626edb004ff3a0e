package proofs

import (
	"slices"

	"github.com/talcheck/tal/logic"
)

// atoms are the lines that are no runs. They are listed at a guess among many
// lines, so that the guesses which rest on it need not look at every run.
type atoms struct {
	lines []logic.Line
	end   logic.Line // the first line that is newer than the list, or 0 if there is none
}

func (m *match) withAtoms(guess func() bool) bool {
	m.payToScan()
	m.atoms.end = m.c.NextLine()
	defer func() { m.atoms = atoms{} }()
	for _, l := range m.c.Lines() {
		if !logic.IsRun(m.c.Formula(l)) {
			m.atoms.lines = append(m.atoms.lines, l)
		}
	}
	slices.Sort(m.atoms.lines)
	return guess()
}

// filterAtoms is filter for a test that no run passes.
func (m *match) filterAtoms(wanted func(logic.Line) bool) []logic.Line {
	if m.atoms.end == 0 {
		return m.filter(wanted)
	}
	lines := slices.Clone(m.atoms.lines)
	for l := m.atoms.end; l < m.c.NextLine(); l++ {
		lines = append(lines, l)
	}
	m.c.Spend(len(lines) / 8)
	return slices.DeleteFunc(lines, func(l logic.Line) bool { return !m.c.Has(l) || !m.free(l) || !wanted(l) })
}
