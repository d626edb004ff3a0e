package proofs

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/derivation"
)

// This file disposes of the lines that the goal has no use for.

// dropDeadRegions discards each free dead region with its free cells, if the goal
// is a jump. Last of all, so it does with the free cells of those that the goal takes.
func (m *match) dropDeadRegions(last bool) {
	if !m.c.Jumping() || m.c.Dialect.Defs == nil {
		return
	}
	var dead []logic.Line
	for _, l := range m.c.Lines() {
		if m.c.Formula(l).Op == formulae.OpDead && (last || m.free(l)) {
			dead = append(dead, l)
		}
	}
	if dead == nil {
		return
	}
	contents := map[*formulae.Var][]logic.Line{}
	var unplaced []logic.Line
	for _, l := range m.filter(func(l logic.Line) bool { return !m.c.Place(l).Parent().IsRoot() || !logic.IsRun(m.c.Formula(l)) }) {
		if place := m.c.Place(l); place.IsRoot() {
			unplaced = append(unplaced, l)
		} else {
			head := logic.Prefixes(place)[0].Head()
			contents[head] = append(contents[head], l)
		}
	}
	for _, status := range dead {
		region := m.c.Place(status)
		if !m.c.Has(status) || region.Kind() != formulae.KindName || derivation.IsRegister(region) {
			continue
		}
		lines := slices.DeleteFunc(slices.Concat(contents[region.Head()], unplaced), func(l logic.Line) bool {
			return !m.c.Has(l) || !m.c.Under(l, region)
		})
		if m.free(status) {
			m.do(derivation.Step{Rule: derivation.Discard, Line: status, Lines: lines})
		} else if len(lines) > 0 {
			m.do(derivation.Step{Rule: derivation.Discard, Line: status, Lines: lines, N: 1})
		}
	}
}

// tidy disposes of the lines that are left over, if they are dead or empty.
func (m *match) tidy() bool {
	anyLine := func(logic.Line) bool { return true }
	if !slices.ContainsFunc(m.c.Lines(), m.free) {
		return true
	}
	m.dropDeadRegions(true)
	for _, l := range m.filter(anyLine) {
		if f := m.c.Formula(l); (f.Op == formulae.OpArray || f.Op == formulae.OpJunk) && m.c.AtMost(f.Term, zero) {
			m.on(derivation.Vanish, l)
		}
	}
	if left := m.filter(anyLine); left != nil {
		m.fail(Leak, -1, left...)
		return false
	}
	return true
}
