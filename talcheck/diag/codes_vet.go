package diag

// The findings of talvet. docs/talvet.md describes each.
var (
	OutOfBounds  = Code{"E801", "access may be out of bounds", Rejected}
	OutsideFrame = Code{"E802", "access outside the frame", Rejected}
	ReadOnly     = Code{"E803", "write that is not allowed", Rejected}
	NoPointer    = Code{"E804", "address is no pointer", Rejected}
	Misaligned   = Code{"E805", "operand may be misaligned", Rejected}
	NotRestored  = Code{"E806", "register is not restored", Rejected}
	BadResult    = Code{"E807", "Go may be handed a bad pointer or bool", Rejected}
	MayTrap      = Code{"E808", "code may trap or run off its end", Rejected}
	Unsupported  = Code{"E809", "unsupported", Undecided}
	BadRequires  = Code{"E810", "bad condition", Unreadable}
)
