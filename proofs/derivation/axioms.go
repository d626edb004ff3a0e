package derivation

import "github.com/talcheck/tal/logic"

// The axioms that a step of rule Axiom picks by N. Each takes the step's Line.
const (
	Distribute = iota
	Overlay
	Cancel
	Order
	CrossLeft
	CrossRight
)

var axioms = [...]struct {
	name  string
	apply func(*logic.Context, logic.Line)
}{
	Distribute: {"distribute", (*logic.Context).Distribute},
	Overlay:    {"overlay", (*logic.Context).Overlay},
	Cancel:     {"cancel", (*logic.Context).Cancel},
	Order:      {"order", (*logic.Context).Order},
	CrossLeft:  {"cross", func(c *logic.Context, l logic.Line) { c.Cross(l, 0) }},
	CrossRight: {"cross", func(c *logic.Context, l logic.Line) { c.Cross(l, 1) }},
}

// AxiomName returns the name of axiom n.
func AxiomName(n int) string { return axioms[n].name }

func (s *Step) applyAxiom(c *logic.Context, _ func()) logic.Line {
	if 0 <= s.N && s.N < len(axioms) {
		axioms[s.N].apply(c, s.Line)
	}
	return 0
}

// Axioms is how many there are.
const Axioms = len(axioms)
