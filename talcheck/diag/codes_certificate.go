package diag

// The faults of certificates. docs/certificates.md describes each.
var (
	NotCertificate = Code{"E501", "not a certificate of this version", Rejected}
	Truncated      = Code{"E502", "certificate is truncated", Rejected}
	Altered        = Code{"E503", "certificate is altered", Rejected}
	OtherProgram   = Code{"E504", "certificate is for another program", Rejected}
	BadProof       = Code{"E505", "certificate proves too little", Rejected}
	NotCertified   = Code{"E506", "no certificate could be made", Undecided}
	NotWritten     = Code{"E507", "certificate could not be written", Unreadable}
)
