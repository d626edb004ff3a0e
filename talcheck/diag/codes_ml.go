package diag

// The faults of Standard ML programs. docs/ml.md describes each.
var (
	MLSyntax      = Code{"E851", "syntax error in Standard ML", Unreadable}
	MLUnsupported = Code{"E852", "feature is outside talml's subset", Unreadable}
	MLUnbound     = Code{"E853", "name is not declared", Rejected}
	MLType        = Code{"E854", "type error", Rejected}
	MLTooLarge    = Code{"E855", "program is past a limit of talml", Undecided}
	MLStopped     = Code{"E856", "failed match or division by zero", Rejected}
)
