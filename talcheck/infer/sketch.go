package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// A sketch is one case of an annotation. It mentions the variables of the
// label's scope, and its own. What a sketch says does not change.
type sketch struct {
	shape
	params   []*formulae.Var // its own integers
	bounds   []bound
	facts    []logic.Fact // disequalities and alignments
	looped   bool         // whether it includes an arrival by a loop's back edge
	backward bool         // whether a loop's back edge started it
}

// A shape is the part of a sketch that describes memory.
type shape struct {
	entries    []entry
	statements []logic.Statement
	// names are its own variables of other kinds than I, and origins are the
	// variables that they were first made from.
	names, origins []*formulae.Var
	// rigid are the integers that occur elsewhere than as a cell's value, and
	// rows say what they and then the cells' values are, in terms of params.
	rigid []*formulae.Var
	rows  []formulae.Term
}

// An entry is a hypothesis. If it has a row, its formula is S(base), or a narrow
// cell, and the row is added to base.
type entry struct {
	logic.Statement
	row    int // or -1
	linked bool
	// filled marks the integer bytes that a loop has written at the start of a
	// run of junk. Their number is a rigid variable, and the next entry is the rest.
	filled  bool
	located *formulae.Formula // in the latest annotation, for the next to reuse
}

// formula returns a sketch as a precondition.
func (s *sketch) formula() *formulae.Formula {
	args := make([]formulae.Arg, len(s.rigid))
	for i := range s.rigid {
		args[i].Term = s.rows[i]
	}
	located := func(f *formulae.Formula, place formulae.Term) *formulae.Formula {
		if f = formulae.In(place, f); len(args) > 0 {
			return f.Substitute(s.rigid, args)
		}
		return f
	}
	parts := make([]*formulae.Formula, 0, len(s.entries)+len(s.statements)+len(s.bounds)+len(s.facts))
	for i, first := 0, 0; i < len(s.entries); i++ {
		e := &s.entries[i]
		f := e.Formula
		if e.row >= 0 && s.rows[e.row] != (formulae.Term{}) {
			f = withTerm(f, f.Term.Add(s.rows[e.row]))
		}
		if e.filled && s.rows[slices.Index(s.rigid, f.Term.Sum()[0].Var)] == (formulae.Term{}) {
			continue
		}
		if e.located == nil || e.located.Op != formulae.OpIn || e.located.Body() != f || len(args) > 0 {
			e.located = located(f, e.Place)
		}
		if parts = append(parts, e.located); i+1 == len(s.entries) || !s.entries[i+1].linked {
			if len(parts) > first+1 {
				parts = append(parts[:first], formulae.Adjacent(slices.Clone(parts[first:])...))
			}
			first++
		}
	}
	for _, known := range s.statements {
		parts = append(parts, located(known.Formula, known.Place))
	}
	for i := range s.bounds {
		if b := &s.bounds[i]; b.written == nil && !s.obvious(*b) {
			b.written = factFormula(b.fact())
		}
		if written := s.bounds[i].written; written != nil {
			parts = append(parts, written)
		}
	}
	for _, f := range s.facts {
		parts = append(parts, factFormula(f))
	}
	vars := slices.Concat(s.names, s.params)
	for i, v := range vars {
		v.Index = int32(i)
	}
	return formulae.Exists(vars, formulae.Star(parts...))
}

func factFormula(f logic.Fact) *formulae.Formula {
	if f.Op == formulae.OpAligned {
		return formulae.Aligned(f.A, f.B.Offset)
	}
	return formulae.Compare(f.A, f.Op, f.B)
}

// obvious reports whether a bound only says what owning an array implies.
func (s *sketch) obvious(b bound) bool {
	return len(b.form.Sum()) == 1 && slices.ContainsFunc(s.entries, func(e entry) bool {
		length := e.Formula.Term
		if e.Formula.Op != formulae.OpArray && e.Formula.Op != formulae.OpJunk {
			return false
		}
		return length.Equal(b.form) && b.floor <= 0 || b.floor <= -1<<53 && length.Equal(b.form.Times(-1))
	})
}

// simplify turns a cell whose value is a parameter that nothing else mentions
// into a plain integer.
func (s *sketch) simplify() {
	uses := map[*formulae.Var]int{}
	count := func(v *formulae.Var) bool {
		uses[v]++
		return false
	}
	for _, row := range s.rows {
		row.Mentions(count)
	}
	for _, b := range s.bounds {
		b.form.Mentions(count)
	}
	for _, f := range s.facts {
		f.A.Mentions(count)
		f.B.Mentions(count)
	}
	rows := slices.Clone(s.rows[:len(s.rigid)])
	for i := range s.entries {
		e := &s.entries[i]
		if e.row < 0 {
			continue
		}
		row := s.rows[e.row]
		if k := slices.IndexFunc(s.params, func(v *formulae.Var) bool { return uses[v] == 1 && row.Equal(v.Term()) }); k >= 0 && e.Formula.Term.Base == nil {
			e.Formula, e.row, s.params = anyInteger(e.Formula), -1, slices.Delete(s.params, k, k+1)
			continue
		}
		e.row, rows = len(rows), append(rows, row)
	}
	s.rows = rows
}

// anyInteger returns the cell of the same width that holds any integer.
func anyInteger(cell *formulae.Formula) *formulae.Formula {
	if cell.Width != 0 {
		return formulae.Narrow(cell.Width, cell.Signed)
	}
	return formulae.Int
}

// equal reports whether two sketches of one case say the same.
func (s *sketch) equal(t *sketch) bool {
	return slices.Equal(s.entries, t.entries) && len(s.statements) == len(t.statements) && len(s.facts) == len(t.facts) &&
		slices.EqualFunc(s.rows, t.rows, formulae.Term.Equal) &&
		slices.EqualFunc(s.bounds, t.bounds, func(a, b bound) bool { return a.floor == b.floor && a.form.Equal(b.form) })
}
