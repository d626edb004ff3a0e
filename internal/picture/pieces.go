package picture

import (
	"cmp"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// A piece is a formula that is not taken apart further, seen from a place.
type piece struct {
	formula *formulae.Formula
	place   formulae.Term
	key     string // the text of both
	changed bool
	wanted  bool // a big picture should keep it
}

// A row is pieces that are adjacent, in their order.
type row []piece

func (p piece) isRun() bool { return logic.IsRun(p.formula) && !p.place.IsRoot() && !p.isStatus() }

func (p piece) isStatus() bool {
	return !p.place.IsRoot() && (p.formula.Op == formulae.OpLive || p.formula.Op == formulae.OpDead)
}

func (p piece) register() int {
	if head := p.place.Head(); head != nil && p.place.Parent().IsRoot() && p.formula.IsCell() {
		return int(head.Register)
	}
	return 0
}

// end returns the place after a run's last, unless it has none.
func (p piece) end(d *formulae.Dialect) (end formulae.Term, ok bool) {
	defer unlessOverflow()
	switch f := p.formula; {
	case !p.isRun() || f.Op == formulae.OpAbove:
		return end, false
	case f.Op == formulae.OpBelow:
		return p.place, true
	case f.Op == formulae.OpJunk:
		return p.place.Add(f.Term), true
	case f.Op == formulae.OpArray:
		return p.place.AddTimes(d.Width(f.Body()), f.Term), true
	}
	return p.place.Plus(d.Width(p.formula)), true
}

// unlessOverflow, when deferred, makes a function give its zero results if an offset does not fit.
func unlessOverflow() {
	if r := recover(); r != nil && r != formulae.ErrOverflow {
		panic(r)
	}
}

// rows takes f @ place apart. Adjacency between anything but pieces is forgotten.
func (s *sketch) rows(f *formulae.Formula, place formulae.Term) (rows []row) {
	switch {
	case f.Op == formulae.OpEmp:
		return nil
	case f.Op == formulae.OpAt:
		return s.rows(f.Body(), f.Term)
	case f.Op == formulae.OpIn:
		return s.rows(f.Body(), place.Child(f.Term))
	case f.Op == formulae.OpExists && !f.IsType():
		return s.rows(f.Body(), place)
	case f.Op != formulae.OpStar && f.Op != formulae.OpAdjacent:
		if f.IsFact() && f.Op != formulae.OpLends {
			place = formulae.Root
		}
		return []row{{{formula: f, place: place}}}
	}
	chain := f.Op == formulae.OpAdjacent
	for _, part := range f.Parts {
		inner := s.rows(part, place)
		rows, chain = append(rows, inner...), chain && len(inner) <= 1
	}
	if !chain || len(rows) == 0 {
		return rows
	}
	joined := slices.Concat(rows...)
	for i, p := range joined { // a reserve is where its neighbour says
		if p.formula.Op == formulae.OpMoreDown && i+1 < len(joined) && joined[i+1].isRun() {
			joined[i] = piece{formula: formulae.Below, place: joined[i+1].place}
		} else if end, ok := joined[max(i-1, 0)].end(s.Dialect); ok && p.formula.Op == formulae.OpMoreUp {
			joined[i] = piece{formula: formulae.Above, place: end}
		}
	}
	return []row{joined}
}

// arrange joins the rows that touch, and puts them in an order that depends on
// their places and not on their history.
func (s *sketch) arrange(rows []row) []row {
	for _, r := range rows {
		for i := range r {
			if p := r[i]; p.formula.Op == formulae.OpBelow || p.formula.Op == formulae.OpAbove { // the same reserve, wherever its edge is
				r[i].key = s.located(piece{formula: p.formula, place: formulae.Term{Base: p.place.Base}})
			} else {
				r[i].key = s.located(p)
			}
		}
	}
	type entry struct {
		row
		rank       int
		path, head string
		followed   bool
	}
	entries := make([]entry, len(rows))
	for i, r := range rows {
		e, first := entry{row: r, rank: s.rank(r[0])}, r[0]
		if region, ok := s.region(first); ok {
			e.path = s.term(region)
		} else if first.isRun() && first.place.Head() != nil { // a wrong witness may make it a number
			e.path, e.head = s.term(first.place.Parent()), s.term(first.place.Head().Term())
		} else if !first.formula.IsFact() {
			e.head = first.key
		}
		entries[i] = e
	}
	reserveFirst := func(p piece) int { return min(int(p.formula.Op-formulae.OpBelow), 1) }
	slices.SortStableFunc(entries, func(a, b entry) int {
		p, q := a.row[0], b.row[0]
		return cmp.Or(a.rank-b.rank, cmp.Compare(len(a.path), len(b.path)), cmp.Compare(a.path, b.path),
			cmp.Compare(len(a.head), len(b.head)), cmp.Compare(a.head, b.head), len(p.place.Sum())-len(q.place.Sum()),
			cmp.Compare(p.place.Offset, q.place.Offset), reserveFirst(p)-reserveFirst(q))
	})
	starts := map[string]int{}
	for i, e := range slices.Backward(entries) {
		if first := e.row[0]; first.isRun() && first.formula.Op != formulae.OpBelow {
			starts[s.term(first.place)] = i + 1
		}
	}
	var arranged []row
	for i := range entries {
		var chain row
		for e := &entries[i]; !e.followed; {
			chain, e.followed = append(chain, e.row...), true
			if end, ok := chain[len(chain)-1].end(s.Dialect); ok && chain[0].register() == 0 && starts[s.term(end)] > 0 {
				e = &entries[starts[s.term(end)]-1]
			}
		}
		if chain != nil {
			arranged = append(arranged, chain)
		}
	}
	return arranged
}

// rank orders registers, the stack, other cells, folded formulae and facts.
func (s *sketch) rank(p piece) int {
	_, isRegion := s.region(p)
	switch after := len(s.Dialect.Registers); {
	case p.register() > 0:
		return p.register()
	case p.formula.IsFact():
		return after + 4
	case p.isRun() && (p.formula.Op == formulae.OpBelow || slices.Contains(s.Dialect.Atoms, p.place.Parent().Head())):
		return after + 1
	case p.isRun() || isRegion:
		return after + 2
	default:
		return after + 3
	}
}

// region returns r for r[live], r[dead] and the machine's own region(r).
func (s *sketch) region(p piece) (r formulae.Term, ok bool) {
	if f := p.formula; f.Op == formulae.OpCall && f.Def.Name == "region" && slices.Contains(s.Dialect.Defs, f.Def) {
		return f.Parts[0].Term, true
	}
	return p.place, p.isStatus()
}

// What a picture has room for.
const (
	maxPieces   = 60
	maxValue    = 36  // columns, in a cell
	maxPartText = 240 // columns
)

// prune leaves a big formula its wanted pieces, their neighbours and its first
// few. An empty piece stands for each stretch of a row that is left out.
func prune(rows []row) (kept []row, omitted int) {
	total := 0
	for _, r := range rows {
		total += len(r)
	}
	if total <= maxPieces {
		return rows, 0
	}
	room, spare := maxPieces, maxPieces/3
	for _, r := range rows {
		var shown row
		for i, p := range r {
			near := slices.ContainsFunc(r[max(0, i-2):min(len(r), i+3)], func(q piece) bool { return q.wanted })
			switch {
			case room > 0 && (near || spare > 0):
				if shown, room = append(shown, p), room-1; !near {
					spare--
				}
				continue
			case len(shown) == 0 || shown[len(shown)-1].formula != nil:
				shown = append(shown, piece{})
			}
			omitted++
		}
		if len(shown) > 1 || shown[0].formula != nil {
			kept = append(kept, shown)
		}
	}
	return kept, omitted
}
