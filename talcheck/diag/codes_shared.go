package diag

// The faults of sharing and lending. docs/data.md has an example of each.
var (
	WrongField   = Code{"E250", "wrong type for a shared cell", Rejected}
	PastFields   = Code{"E251", "access outside shared cells", Rejected}
	NotShareable = Code{"E252", "cells cannot be shared", Rejected}
	NotReturned  = Code{"E253", "loan is not given back", Rejected}
)
