package diag

// The faults of linking and building. docs/native.md describes each.
var (
	NoExport      = Code{"E701", "import has no export", Rejected}
	ExportedTwice = Code{"E702", "name is exported twice", Rejected}
	WrongImport   = Code{"E703", "import does not follow from its export", Rejected}
	NotNative     = Code{"E704", "program has no native form", Unreadable}
	NoCompiler    = Code{"E705", "no C compiler", Unreadable}
	NotBuilt      = Code{"E706", "output was not made", Unreadable}
	NotProvided   = Code{"E707", "run leaves the program", Undecided}
	StackOverflow = Code{"E708", "finite stack overflows", Rejected}
)
