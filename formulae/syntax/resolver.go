package syntax

import "github.com/talcheck/tal/formulae"

// A resolver turns one text into formulae. It fails by panicking with an *Error.
type resolver struct {
	*Scope
	*parser
	at *token // the latest term, to blame for an overflow
	// quotients are those of the fact that is being read. It is nil outside one.
	quotients *[]quotient
	// While defining, later collects the work that has to wait.
	defining bool
	later    []func()
}

// resolve builds the meaning of a text, all of which build must read.
func resolve[R any](s *Scope, text Text, build func(*resolver, *cursor) R) (result R, err error) {
	r := &resolver{Scope: s, parser: idleParsers.Get().(*parser)}
	defer r.release()
	failure := r.try(func() {
		c := r.scan(text)
		r.at = c.peek()
		result = build(r, &c)
	})
	if failure != nil {
		return *new(R), failure
	}
	return result, nil
}

// Within64Bits does work on the formulae of a text, and returns the error for
// a constant that overflows.
func Within64Bits(text formulae.Pos, work func()) error {
	r := resolver{at: &token{pos: text}}
	if err := r.try(work); err != nil {
		return err
	}
	return nil
}

func (r *resolver) try(work func()) (err *Error) {
	defer func() {
		failure := recover()
		if failure == formulae.ErrOverflow {
			failure = errorAt(r.at, TooLarge, "%v", formulae.ErrOverflow)
		}
		if err, _ = failure.(*Error); err == nil && failure != nil {
			panic(failure)
		}
	}()
	work()
	return nil
}

// postpone does work on f, which starts at a token, as soon as the bodies and
// kinds of all definitions are known.
func (r *resolver) postpone(work func(*resolver, *formulae.Formula), f *formulae.Formula, at *token) {
	if r.at = at; !r.defining {
		work(r, f)
		return
	}
	r.later = append(r.later, func() {
		r.at = at
		work(r, f)
	})
}

func (r *resolver) finish() {
	for _, work := range r.later {
		work()
	}
}

func fillRegisters(r *resolver, code *formulae.Formula) {
	code.Parts[0] = r.filler.Precondition(code.Body())
}

func needCell(r *resolver, f *formulae.Formula) {
	if !f.IsCell() {
		panic(errorAt(r.at, WrongKind, "this is a formula, but the type of one cell is needed here"))
	}
}

func needType(r *resolver, f *formulae.Formula) {
	switch {
	case f.IsType():
	case f.Width != 0:
		panic(errorAt(r.at, WrongKind, "%s is a narrow cell, but a type is needed here, and types are a word wide", Quote(f.String())))
	default:
		panic(errorAt(r.at, WrongKind, "this is a formula, but a type is needed here"))
	}
}
