package diag

// The faults that checking finds. docs/errors-check.md has an example of each.
var (
	NotInteger    = Code{"E201", "not an integer", Rejected}
	NotAddress    = Code{"E202", "not an address", Rejected}
	NotCode       = Code{"E203", "not code", Rejected}
	JunkCondition = Code{"E204", "branch on junk", Rejected}
	NotRegion     = Code{"E205", "not a region", Rejected}
	NotLive       = Code{"E206", "region is not live", Rejected}
	NotOwned      = Code{"E207", "memory is not owned", Rejected}
	WrongElement  = Code{"E208", "wrong type for an array", Rejected}
	LostStack     = Code{"E209", "stack pointer has no reserve", Rejected}
	PastGuard     = Code{"E210", "step over the guard page", Rejected}
	BadDivision   = Code{"E211", "division may fault", Rejected}
	MissingMemory = Code{"E212", "jump lacks memory", Rejected}
	WrongType     = Code{"E213", "jump has a wrong type", Rejected}
	UnknownFact   = Code{"E214", "jump lacks a fact", Rejected}
	NotAdjacent   = Code{"E215", "parts are not adjacent", Rejected}
	Leak          = Code{"E216", "leak", Rejected}
	WrongCode     = Code{"E217", "code asks for too much", Rejected}
	FallsOff      = Code{"E218", "control runs off the end", Rejected}
	BadHint       = Code{"E219", "hint does not apply", Rejected}
	FalseLemma    = Code{"E220", "lemma is false", Rejected}
	Unsatisfiable = Code{"W201", "nothing satisfies the annotation", Accepted}
	NoAnnotation  = Code{"E301", "label needs an annotation", Undecided}
	OutOfBudget   = Code{"E302", "out of steps", Undecided}
	HugeConstant  = Code{"E303", "constant is too large", Undecided}
	NotProved     = Code{"E304", "neither proved nor refuted", Undecided}
	Stuck         = Code{"E401", "run is stuck", Rejected}
	RunAborted    = Code{"E402", "run aborted safely", Undecided}
	RunPastLimit  = Code{"E403", "run is past a limit", Undecided}
	NothingToRun  = Code{"E404", "no main", Unreadable}
)
