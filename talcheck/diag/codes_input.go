package diag

// The faults of a program's text. docs/errors-input.md has an example of each.
var (
	NotText            = Code{"E100", "unreadable file", Unreadable}
	NoMachine          = Code{"E101", "missing or unknown machine", Unreadable}
	Syntax             = Code{"E102", "syntax error", Unreadable}
	UnknownName        = Code{"E103", "unknown name", Unreadable}
	WrongKind          = Code{"E104", "wrong kind", Unreadable}
	WrongArguments     = Code{"E105", "wrong arguments", Unreadable}
	Duplicate          = Code{"E106", "duplicate name", Unreadable}
	ReservedName       = Code{"E107", "reserved name", Unreadable}
	UnknownInstruction = Code{"E108", "unknown instruction", Unreadable}
	BadOperands        = Code{"E109", "bad operands", Unreadable}
	UnknownLabel       = Code{"E110", "unknown label", Unreadable}
	Misplaced          = Code{"E111", "misplaced line", Unreadable}
	NotPositive        = Code{"E112", "recursion is not positive", Rejected}
	TooDeep            = Code{"E113", "nesting is too deep", Unreadable}
	TooLarge           = Code{"E114", "past a limit", Undecided}
)
