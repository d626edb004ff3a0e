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
	contents := m.byRegion()
	for _, status := range dead {
		region := m.c.Place(status)
		if !m.c.Has(status) || region.Kind() != formulae.KindName || derivation.IsRegister(region) {
			continue
		}
		lines := slices.DeleteFunc(m.around(contents, region), func(l logic.Line) bool { return l == status || !m.c.Under(l, region) })
		if m.free(status) {
			m.do(derivation.Step{Rule: derivation.Discard, Line: status, Lines: lines})
		} else if len(lines) > 0 {
			m.do(derivation.Step{Rule: derivation.Discard, Line: status, Lines: lines, N: 1})
		}
	}
}

// regions has the free lines that may lie within each outermost name. Those that
// are seen from the root are also under nil, since one with no cell lies anywhere.
type regions map[*formulae.Var][]logic.Line

func (p *Prover) byRegion() regions {
	r := regions{}
	for _, l := range p.filter(func(logic.Line) bool { return true }) {
		add := func(head *formulae.Var) {
			if lines := r[head]; lines == nil || lines[len(lines)-1] != l {
				r[head] = append(lines, l)
			}
		}
		if place := p.c.Place(l); !place.IsRoot() {
			add(logic.Prefixes(place)[0].Head())
			continue
		}
		add(nil)
		p.c.Formula(l).Mentions(func(v *formulae.Var) bool {
			if v.Kind <= formulae.KindPlace && !p.c.Normal(v.Term()).IsRoot() {
				add(logic.Prefixes(p.c.Normal(v.Term()))[0].Head())
			}
			return false
		})
	}
	return r
}

// around returns the free lines that may lie within a place. Only the first place
// that is asked about gets those that do not mention it.
func (p *Prover) around(r regions, place formulae.Term) []logic.Line {
	lines := slices.Concat(r[logic.Prefixes(place)[0].Head()], r[nil])
	delete(r, nil)
	p.c.Spend(len(lines) / 8)
	slices.Sort(lines)
	return slices.DeleteFunc(slices.Compact(lines), func(l logic.Line) bool { return !p.c.Has(l) || !p.free(l) })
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
