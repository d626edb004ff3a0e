// Package diag describes faults as data, and renders them for people and programs.
package diag

import (
	"fmt"

	"github.com/talcheck/tal/formulae"
)

// A Diagnostic is one fault, or one warning, at a position in a source.
type Diagnostic struct {
	// Pos and End bound the text at fault. End is 0 if only the start is known,
	// and Pos is 0 if the fault is the whole file's.
	Pos, End formulae.Pos
	Severity Severity
	Code     Code
	Message  string
	// Needed, Known and Fix are optional, and may have several lines.
	Needed, Known, Fix string
	Related            []Related
}

// A Related position is an earlier one that helps to explain a diagnostic.
type Related struct {
	Pos     formulae.Pos
	Message string
}

// A Severity says whether a diagnostic affects the verdict.
type Severity uint8

const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// A Code is a kind of fault. Each is a variable of this package.
type Code struct {
	ID     string // such as E101; it never changes
	Title  string
	Status int // the exit status that an error with this code implies
}

func (c Code) String() string { return c.ID }

// The exit statuses.
const (
	Accepted   = 0
	Rejected   = 1
	Unreadable = 2
	Undecided  = 3 // or past a limit
)

// Status returns the exit status that the errors imply. Unreadable input comes
// first, then a sure rejection, then doubt. An error never gives Accepted.
func Status(diagnostics []Diagnostic) int {
	status := Accepted
	for _, d := range diagnostics {
		switch {
		case d.Severity == Warning:
		case d.Code.Status == Unreadable:
			return Unreadable
		case d.Code.Status == Rejected:
			status = Rejected
		case status == Accepted:
			status = Undecided
		}
	}
	return status
}

// Count returns n and a noun, in the plural unless n is 1.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
