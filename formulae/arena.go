package formulae

// An Arena makes trees in bulk, and can make new ones in their place once they
// are all out of use. The nil Arena allocates each by itself.
type Arena struct {
	vars     pool[Var]
	formulae pool[Formula]
	parts    pool[*Formula]
	bases    pool[Base]
	sums     pool[Monomial]
}

// Recycle lets the arena overwrite all that it has made.
func (a *Arena) Recycle() {
	a.vars.used, a.formulae.used, a.parts.used, a.bases.used, a.sums.used = 0, 0, 0, 0, 0
}

// NewVar returns a variable that differs from all others in use.
func (a *Arena) NewVar(name string, kind Kind) *Var {
	if a == nil {
		return NewVar(name, kind)
	}
	return a.vars.take(1)[0].Init(name, kind)
}

// Leaf returns a formula that has a term and no parts.
func (a *Arena) Leaf(op Op, t Term) *Formula {
	if a == nil {
		return &Formula{Op: op, Term: t}
	}
	f := &a.formulae.take(1)[0]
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
		g, parts = &a.formulae.take(1)[0], a.parts.take(len(f.Parts))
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
		fresh = &a.bases.take(1)[0]
		*fresh = Base{Sum: a.sums.take(room)[:0]}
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

// A pool hands out the elements of one chunk after another, and recycles the last.
type pool[T any] struct {
	chunk []T
	used  int
}

func (p *pool[T]) take(n int) []T {
	const first, largest = 16, 1024
	if p.used += n; p.used > len(p.chunk) {
		p.chunk, p.used = make([]T, max(n, first, min(2*len(p.chunk), largest))), n
	}
	return p.chunk[p.used-n : p.used : p.used]
}
