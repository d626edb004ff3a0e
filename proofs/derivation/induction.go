package derivation

import "github.com/talcheck/tal/logic"

func (s *Step) applyInduction(*logic.Context, func()) logic.Line { return 0 }
