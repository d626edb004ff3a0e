package syntax

import "github.com/talcheck/tal/formulae"

// A resolver turns one text into formulae. It fails by panicking with an *Error.
type resolver struct {
	*Scope
	*parser
	at *token // the latest term, to blame for an overflow
	// quotients are those of the fact that is being read. It is nil outside one.
	quotients *[]quotient
	// later is the work that needs the bodies and kinds of all definitions.
	later []func()
}

// resolve builds the meaning of a text, all of which build must read.
func resolve[R any](s *Scope, text Text, build func(*resolver, *cursor) R) (result R, err error) {
	r := &resolver{Scope: s, parser: idleParsers.Get().(*parser)}
	defer r.release()
	failure := r.try(func() {
		c := r.scan(text)
		r.at = c.peek()
		result = build(r, &c)
		r.finish()
	})
	if failure != nil {
		return *new(R), failure
	}
	return result, nil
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

func (r *resolver) finish() {
	for _, work := range r.later {
		work()
	}
}
