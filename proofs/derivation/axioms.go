package derivation

import "github.com/talcheck/tal/logic"

func (s *Step) applyAxiom(*logic.Context, func()) logic.Line { return 0 }
