package diag

// What the model checker finds. docs/model.md describes each.
var (
	StuckRun     = Code{"E601", "a run is stuck", Rejected}
	Misfit       = Code{"E602", "memory does not fit an annotation", Rejected}
	FalseFormula = Code{"E603", "the checker's formula is false", Rejected}
	UnsoundRule  = Code{"E604", "a rule is unsound", Rejected}
	UntriedRule  = Code{"E605", "a rule was never exercised", Rejected}
)
