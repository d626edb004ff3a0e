package formulae

import "github.com/talcheck/tal/formulae/pool"

// An Arena makes trees in bulk, and can make new ones in their place once they
// are all out of use. The nil Arena allocates each by itself.
type Arena struct {
	vars     pool.Pool[Var]
	formulae pool.Pool[Formula]
	parts    pool.Pool[*Formula]
	bases    pool.Pool[Base]
	sums     pool.Pool[Monomial]
}

// Recycle lets the arena overwrite all that it has made.
func (a *Arena) Recycle() {
	a.vars.Reset()
	a.formulae.Reset()
	a.parts.Reset()
	a.bases.Reset()
	a.sums.Reset()
}

// NewVar returns a variable that differs from all others in use.
func (a *Arena) NewVar(name string, kind Kind) *Var {
	if a == nil {
		return NewVar(name, kind)
	}
	return a.vars.Take(1)[0].Init(name, kind)
}

// Leaf returns a formula that has a term and no parts.
func (a *Arena) Leaf(op Op, t Term) *Formula {
	if a == nil {
		return &Formula{Op: op, Term: t}
	}
	f := &a.formulae.Take(1)[0]
	*f = Formula{}
	f.Op, f.Term = op, t
	return f
}

// Like returns a formula like f, with no parts yet and room for as many as f has.
func (a *Arena) Like(f *Formula) *Formula {
	var g *Formula
	var parts []*Formula
	switch {
	case a != nil:
		g, parts = &a.formulae.Take(1)[0], a.parts.Take(len(f.Parts))
	case len(f.Parts) == 1:
		g = wrap(f.Op, f.Term, nil)
		parts = g.Parts
	default:
		g, parts = new(Formula), make([]*Formula, len(f.Parts))
	}
	if *g = *f; f.Parts != nil {
		g.Parts = parts[:0]
	}
	return g
}

// copy returns a base that may be changed, with room for a short sum.
func (a *Arena) copy(b *Base) (fresh *Base) {
	const room = 2
	if a != nil {
		fresh = &a.bases.Take(1)[0]
		*fresh = Base{Sum: a.sums.Room(room)}
	} else {
		both := new(struct {
			Base
			sum [room]Monomial
		})
		fresh, both.Sum = &both.Base, both.sum[:0]
	}
	if b != nil {
		fresh.Parent, fresh.Head, fresh.Sum = b.Parent, b.Head, append(fresh.Sum, b.Sum...)
	}
	return fresh
}
