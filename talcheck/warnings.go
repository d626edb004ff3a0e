package talcheck

import (
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// cannotReturn reports whether a foreign proc, which nothing checks, ensures a
// contradiction. To ensure false is to mean it.
func (c *checker) cannotReturn(b *machine.Block) (contradictory bool) {
	if b.Linkage != machine.Foreign || b.Contract == nil || b.Contract.Ensures.Op == formulae.OpFalse {
		return false
	}
	memory := logic.NewMemory(c.Set.Dialect)
	memory.Fuel = c.options.Budget
	prover := proofs.New(memory.Context)
	withinLimits(func() {
		derivation.Normalize(memory.Context, memory.Enter(ReturnType(b).Body(), b.Type.Body().Vars))
		contradictory = prover.Contradictory()
	})
	return contradictory
}

func unsatisfiable(b *machine.Block, clause, consequence string) diag.Diagnostic {
	return diag.Diagnostic{
		Pos: b.Pos, Severity: diag.Warning, Code: diag.Unsatisfiable,
		Message: fmt.Sprintf("no memory fits the %s of %s, so %s", clause, b.Name, consequence),
		Fix:     "look for a place that is owned twice, or facts that contradict each other",
	}
}
