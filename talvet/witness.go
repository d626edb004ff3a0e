package talvet

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/talcheck/diag"
)

// tell words a trial that went wrong.
func (t *translation) tell(w trial) string {
	text := fmt.Sprintf("line %d %s", t.sites[w.pos].Line, w.fault)
	if arguments := t.describe(w.arguments); arguments != "" {
		return "with " + arguments + ", " + text
	}
	return text
}

// withWitnesses adds real arguments to a finding. Beside it goes the best that
// were found for another line, if they say more: an access that starts inside an
// argument and ends outside is seldom just a condition left unsaid.
func (t *translation) withWitnesses(finding Finding, trials []trial) []Finding {
	witnesses := slices.DeleteFunc(slices.Clone(trials), func(r trial) bool { return !r.failed() })
	here := func(w trial) bool { return t.sites[w.pos].Position == finding.Position }
	if i := slices.IndexFunc(witnesses, here); i >= 0 {
		finding.Witness = t.tell(witnesses[i])
	}
	i := slices.IndexFunc(witnesses, func(w trial) bool { return w.straddles })
	if i < 0 && finding.Witness == "" && len(witnesses) > 0 {
		i = 0
	}
	if i < 0 || slices.ContainsFunc(witnesses, func(w trial) bool { return here(w) && w.straddles }) {
		return []Finding{finding}
	}
	s := t.sites[witnesses[i].pos]
	return []Finding{{Position: s.Position, Code: diag.OutOfBounds, Message: s.Mnemonic + " goes out of bounds", Witness: t.tell(witnesses[i])}, finding}
}
