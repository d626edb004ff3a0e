package derivation

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// applyInduction adds a hypothesis forall x. F -o G that owns nothing: the
// step's Formula, once its premise is proved, or without one the hypothesis of
// the induction that is under way.
func (s *Step) applyInduction(c *logic.Context, prove func()) logic.Line {
	switch known := c.Statements(); {
	case s.Formula != nil:
		return c.Cite(c.Induct(s.Formula, prove))
	case len(known) == 0:
		return c.Cite(nil)
	default:
		return c.Introduce(known[0].Formula, formulae.Root, logic.Plan{{Rule: logic.Recall}}, prove)
	}
}
