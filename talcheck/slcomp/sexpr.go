package slcomp

import (
	"fmt"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// An expr is a symbol, a literal, or a list in parentheses.
type expr struct {
	pos    formulae.Pos
	symbol string
	list   []expr
	isList bool
}

// The limits of a problem's text.
const maxNesting, maxSize = 200, 1 << 20

// A fault is the panic that ends the reading of a problem.
type fault diag.Diagnostic

func (e expr) fail(code diag.Code, format string, args ...any) {
	panic(fault{Pos: e.pos, Code: code, Message: fmt.Sprintf(format, args...)})
}

// parse reads the s-expressions of SMT-LIB.
func parse(text string) []expr {
	if len(text) > maxSize {
		expr{}.fail(diag.UnsupportedProblem, "the problem is longer than %d bytes", maxSize)
	}
	open := []expr{{}}
	for i := 0; i < len(text); {
		e, end := expr{pos: formulae.Pos(i + 1)}, i+1
		upTo := func(stops string) int {
			if n := strings.IndexAny(text[end:], stops); n >= 0 {
				return end + n
			}
			return len(text)
		}
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n':
			i++
			continue
		case ';':
			i = upTo("\r\n")
			continue
		case '(':
			if open, i = append(open, expr{pos: e.pos, isList: true}), end; len(open) > maxNesting {
				e.fail(diag.UnsupportedProblem, "parentheses nest more than %d deep", maxNesting)
			}
			continue
		case ')':
			if len(open) == 1 {
				e.fail(diag.MalformedProblem, "this parenthesis closes nothing")
			}
			e, open = open[len(open)-1], open[:len(open)-1]
		case '|', '"':
			if end = upTo(string(c)) + 1; end > len(text) {
				e.fail(diag.MalformedProblem, "this %c is never closed", c)
			}
			e.symbol = strings.Trim(text[i:end], "|")
		default:
			end = upTo(" \t\r\n();|\"")
			e.symbol = text[i:end]
		}
		top := &open[len(open)-1]
		top.list, i = append(top.list, e), end
	}
	if len(open) > 1 {
		open[len(open)-1].fail(diag.MalformedProblem, "this parenthesis is never closed")
	}
	return open[0].list
}

// name returns the symbol that e must be.
func (e expr) name() string {
	if e.isList {
		e.fail(diag.MalformedProblem, "a name is due here")
	}
	return e.symbol
}

// items returns the parts of the list that e must be: count of them, unless that is negative.
func (e expr) items(count int) []expr {
	switch {
	case !e.isList:
		e.fail(diag.MalformedProblem, "a list is due here")
	case count >= 0 && len(e.list) != count:
		e.fail(diag.MalformedProblem, "this list has %d parts, where %d are due", len(e.list), count)
	}
	return e.list
}

// call returns the symbol that e is or starts with, and what follows it.
func (e expr) call() (head string, args []expr) {
	switch {
	case !e.isList:
		return e.symbol, nil
	case len(e.list) == 0:
		e.fail(diag.MalformedProblem, "this list is empty")
	case e.list[0].isList:
		e.fail(diag.UnsupportedProblem, "indexed and qualified functions are not supported")
	}
	return e.list[0].symbol, e.list[1:]
}
