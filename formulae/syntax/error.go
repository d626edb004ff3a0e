package syntax

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
)

// An Error says why a text is no formula or declaration.
type Error struct {
	Fault    Fault
	Pos, End formulae.Pos // End is 0 if only the start is known
	Message  string
	// Earlier is the first declaration of a duplicate, or 0.
	Earlier formulae.Pos
	// Word is an unknown name, and Candidates lists the names that could stand
	// there, among which to look for a near miss.
	Word       string
	Candidates func() []string
}

func (e *Error) Error() string { return e.Message }

// A Fault is a class of errors.
type Fault uint8

const (
	Malformed Fault = iota
	UnknownName
	WrongKind
	WrongArguments
	Duplicate
	ReservedName
	NotPositive
	TooDeep
	TooLarge
	// Echo is the use of a definition whose own error has been returned.
	Echo
)

// errorAt returns an error about a token.
func errorAt(t *token, fault Fault, format string, args ...any) *Error {
	return &Error{Fault: fault, Pos: t.pos, End: t.end, Message: fmt.Sprintf(format, args...)}
}

// expected returns the error for a token that stands where something else is due.
func expected(due string, found *token) *Error {
	if found.value == "" {
		return errorAt(found, Malformed, "expected %s, found the end of the text", due)
	}
	return errorAt(found, Malformed, "expected %s, found %s", due, Quote(found.value))
}

// Quote returns a user's word for a message, shortened if it is huge.
func Quote(word string) string {
	const longest = 40
	if len(word) > longest {
		word = strings.ToValidUTF8(word[:longest], "") + "..."
	}
	return strconv.Quote(word)
}
