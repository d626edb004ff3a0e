package diag

// The faults of SL-COMP problems. docs/recursion.md describes them.
var (
	MalformedProblem   = Code{"E571", "malformed problem", Unreadable}
	UnsupportedProblem = Code{"E572", "unsupported problem", Undecided}
)
