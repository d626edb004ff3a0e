package semantics

import (
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A generator proposes memories for a formula, one for each way of making its
// choices. It first lays out cells, choosing names so that neighbours meet, and
// then fills them. A proposal need not satisfy the formula: callers check.
type generator struct {
	*search
	vars        []*formulae.Var // free in the sides, and chosen too
	left, right goal            // the right side only suggests places and values
	frame       Memory          // places to keep clear of
	earlier     StoreTyping     // which each proposal may extend
	// opaque asks for a different value in each cell of unknown type.
	opaque bool
	// partial says that some memory of left may have no proposal like it.
	partial bool

	known    *survey
	pool     []Value // the values of known
	outlined *outline
	proposal
}

// A proposal is the state of one run of a generator.
type proposal struct {
	choose   chooser
	bindings []*binding // of vars, then of the existentials that were opened
	slots    []slot
	shares   []share
	atoms    []Atom
	unowned  []Span  // the slots that are constants
	aliases  []goal  // equalities between open variables, met when the rest is laid out
	bounds   []claim // inequalities, which narrow the choice of integers
	objects  []object
	shared   Memory // their cells
	// loose says that there may be cells beyond the slots.
	loose bool
}

// A slot is a span to be filled as its cell says, or as it stands if it has none.
type slot struct {
	Span
	cell goal
}

// A share is the slots that stand for one occurrence of an open formula variable.
type share struct {
	binding  *binding
	at       Place
	from, to int
}

// apart stands for the first slot of the adjacent parts around a goal, if there are none.
const apart = -1

func (s *search) generator(vars []*formulae.Var, left, right goal, frame Memory) *generator {
	return &generator{search: s, vars: vars, left: left, right: right, frame: frame, earlier: s.Store}
}

// generate makes a proposal, or reports that these choices lead to none.
func (gen *generator) generate(choose chooser) (m Memory, ok bool) {
	gen.spend()
	gen.proposal = proposal{choose: choose, slots: gen.slots[:0]}
	defer func(n int) { gen.trail = gen.trail[:n] }(len(gen.trail))
	if len(gen.vars) > 0 {
		gen.left.env = gen.enter(goal{Formula: formulae.Exists(gen.vars, gen.left.Formula)}).env
		gen.right.env, gen.outlined = gen.left.env, nil
	}
	if ok, gen.loose = gen.lay(gen.left, apart); !ok || !gen.layObjects() {
		return nil, false
	}
	for _, alias := range slices.Backward(gen.aliases) {
		if !gen.equalize(alias) {
			return nil, false
		}
	}
	for _, b := range gen.bindings {
		if !b.fixed && b.variable.Kind.IsTerm() {
			gen.pick(b)
		}
	}
	if gen.loose {
		gen.addExtras()
	}
	return gen.shareObjects(gen.fill()), true
}

func (gen *generator) enter(binder goal) goal {
	body := binder.open()
	for _, v := range binder.Vars {
		gen.bindings = append(gen.bindings, body.env.find(v))
	}
	return body
}

// lay adds the slots of g, after those from the index row on. It reports
// whether that is possible, and whether g may have more cells.
func (gen *generator) lay(g goal, row int) (ok, loose bool) {
	gen.spend()
	switch g.Op {
	case formulae.OpEmp:
		return true, false
	case formulae.OpFalse:
		return false, false
	case formulae.OpTop, formulae.OpWand:
		return true, true
	case formulae.OpStar, formulae.OpAdjacent, formulae.OpWith:
		return gen.layParts(g, row)
	case formulae.OpChoice:
		return gen.lay(g.part(gen.choose(len(g.Parts))), row)
	case formulae.OpExists, formulae.OpForall:
		return gen.lay(gen.enter(g), row)
	case formulae.OpIn, formulae.OpAt:
		under := g.at
		if g.Op == formulae.OpAt {
			under = Place{}
		}
		if head := g.Term.Head(); head != nil && g.env.isOpen(head) && !gen.place(g, under, row) {
			return false, false
		}
		gen.pickAll(g.env, g.Term)
		return gen.lay(g.entered(), row)
	case formulae.OpCall:
		if g.unfolded > gen.Bounds.Size {
			gen.partial = true
			return false, false
		}
		return gen.lay(gen.unfold(g), row)
	case formulae.OpVariable:
		if b := g.meaning(); b.closure != nil {
			return gen.lay(b.expand(g.at), row)
		} else if !g.IsType() {
			return gen.layVariable(g, b, row)
		}
	case formulae.OpRef:
		return gen.layRef(g), false
	case formulae.OpMoreDown:
		return gen.addRun(ReserveBelow(gen.child(g.at, apart))), false
	case formulae.OpMoreUp:
		return gen.addRun(ReserveFrom(gen.child(g.at, row))), false
	case formulae.OpBelow:
		return gen.addRun(ReserveBelow(g.at)), false
	case formulae.OpAbove:
		return gen.addRun(ReserveFrom(g.at)), false
	case formulae.OpJunk, formulae.OpArray:
		return gen.layArray(g), false
	}
	if g.IsFact() {
		return gen.meet(g), false
	}
	return gen.addCell(g), false
}

func (gen *generator) layParts(g goal, row int) (ok, loose bool) {
	parts, first := g.parts(), len(gen.slots)
	if g.Op == formulae.OpAdjacent && row == apart {
		row = first
	}
	// Facts come first, to fix variables, and a leading more< last, to meet the rest.
	reserve := g.Op == formulae.OpAdjacent && parts[0].Op == formulae.OpMoreDown
	if reserve {
		parts = parts[1:]
	}
	slices.SortStableFunc(parts, func(a, b goal) int { return int(verdict(b.IsFact())) - int(verdict(a.IsFact())) })
	loose = g.Op == formulae.OpWith
	for _, part := range parts {
		shares := len(gen.shares)
		ok, more := gen.lay(part, row)
		if !ok {
			return false, false
		}
		if g.Op == formulae.OpWith && part.Op == formulae.OpVariable && len(gen.shares) > shares {
			// An open variable has the cells of the other sides too.
			defer func() { gen.shares[shares].from, gen.shares[shares].to = first, len(gen.slots) }()
		}
		if g.Op == formulae.OpWith {
			loose = loose && more
		} else {
			loose = loose || more
		}
	}
	if !reserve {
		return true, loose
	}
	if start, _, ok := gen.extent(g.at, first); ok {
		return gen.addRun(ReserveBelow(start)), loose
	}
	return gen.addRun(ReserveBelow(gen.child(g.at, apart))), loose
}

// place fixes the open head of g's term. It is usually fresh, or next in its row.
func (gen *generator) place(g goal, under Place, row int) bool {
	if g.Term.Head().Kind == formulae.KindPlace || g.Term.Base.Parent != nil {
		return true // any place will do
	}
	gen.pickAll(g.env, g.Term.Displacement())
	return gen.unify(g.env, g.Term, Place{Name: gen.child(under, row).Name}) == Yes
}

func (gen *generator) layVariable(g goal, b *binding, row int) (ok, loose bool) {
	if b.fixed {
		views := slices.DeleteFunc(slices.Clone(b.views), func(v View) bool { return !v.From.Equal(g.at) })
		return len(views) > 0 && gen.add(views[gen.choose(len(views))].Memory, goal{}), false
	}
	gen.partial = true
	from := len(gen.slots)
	for n := 0; n < gen.Bounds.Cells && gen.choose(2) == 1; n++ {
		cell := goal{Formula: formulae.Top, at: g.at}
		if g.at.IsRoot() || gen.choose(2) == 0 {
			cell.at = gen.child(g.at, row)
		}
		if !gen.addCell(cell) {
			return false, false
		}
		if row == apart {
			row = from
		}
	}
	gen.shares = append(gen.shares, share{b, g.at, from, len(gen.slots)})
	return true, false
}

// The longest arrays that are proposed: of a stated length, and of a chosen one.
const maxElements, maxChosenElements = 4096, 130

func (gen *generator) layArray(g goal) bool {
	gen.pickAll(g.env, g.Term)
	n, stride := g.env.locate(g.Term).Offset, gen.stride(g)
	cell := g.with(formulae.Any)
	if g.Op == formulae.OpArray {
		cell = g.part(0)
	}
	if cell.Op == formulae.OpAny && n > 0 && n < 1<<58 && (n > int64(gen.Bounds.Cells) || stride != gen.Dialect.Word) {
		return gen.addRun(JunkRun(g.at, n*stride))
	}
	if n > maxElements || n > maxChosenElements && g.Term.Base != nil {
		gen.partial = true
		return false
	}
	for range n {
		if ok, _ := gen.lay(cell, apart); !ok {
			return false
		}
		cell.at.Offset += stride
	}
	return n >= 0
}

// meet fixes variables so that a fact holds, where it sees how.
func (gen *generator) meet(g goal) bool {
	switch g.Op {
	case formulae.OpEqual:
		if _, _, known := g.equation(); known || !isPlaceVariable(g.Parts[0].Term) || !isPlaceVariable(g.Parts[1].Term) {
			return gen.equalize(g)
		}
		gen.aliases = append(gen.aliases, g)
	case formulae.OpLess, formulae.OpLessEqual:
		gen.bounds = append(gen.bounds, claim{goal: g})
	case formulae.OpAligned:
		if t := g.Parts[0].Term; t.Head() != nil && t.Base.Parent == nil && g.env.isOpen(t.Head()) {
			gen.pickAll(g.env, t.Displacement())
			return gen.unify(g.env, t, Place{Name: gen.child(Place{}, apart).Name}) == Yes
		}
	case formulae.OpReadable:
		if gen.opaque && gen.Constants == nil {
			from := len(gen.slots)
			ok, _ := gen.lay(g.constants(), apart)
			for _, s := range gen.slots[from:] {
				gen.unowned = append(gen.unowned, s.Span)
			}
			return ok
		}
	case formulae.OpLends:
		// A variable that must lend several formulae has each, or leaves it to an alias.
		if lender := g.part(1); lender.Op == formulae.OpVariable && !lender.IsType() {
			lent := g.part(0)
			switch b := lender.meaning(); {
			case slices.Contains(lent.free(), b):
			case !b.fixed:
				b.fixed, b.closure, gen.partial = true, &lent, true
			case b.closure != nil && b.closure.env == g.env && slices.Contains(gen.bindings, b) && gen.choose(2) == 0:
				b.closure.Formula = formulae.Star(b.closure.Formula, lent.Formula)
			}
		}
	}
	return true
}

func isPlaceVariable(t formulae.Term) bool { return t.Head() != nil && !t.IsPlace() }

// equalize picks one side of an equality, and makes the other agree.
func (gen *generator) equalize(g goal) bool {
	a, b := g.Parts[0].Term, g.Parts[1].Term
	if g.env.knows(a) || !g.env.knows(b) && isPlaceVariable(b) {
		a, b = b, a
	}
	gen.pickAll(g.env, b)
	return gen.unify(g.env, a, g.env.locate(b)) != No
}

func (gen *generator) addCell(g goal) bool {
	return gen.add(JunkRun(g.at, gen.Dialect.Width(g.Formula)), g)
}

// addRun adds junk that might have held anything.
func (gen *generator) addRun(m Memory) bool {
	gen.partial = true
	return gen.add(m, goal{})
}

func (gen *generator) add(m Memory, cell goal) bool {
	for _, span := range m {
		if !span.Start.canHoldCell() {
			return false
		}
		if span.Start.Offset != NoStart && !isModest(span.Start.Offset) {
			panic(giveUp{})
		}
		gen.slots = append(gen.slots, slot{span, cell})
	}
	return m.Disjoint(gen.frame) && m.Disjoint(gen.Constants)
}

// addExtras adds cells for a top or a wand: any that the sides name, and a few more.
func (gen *generator) addExtras() {
	o, word := gen.outline(), gen.Dialect.Word
	vacant := func(p Place) bool {
		cell := JunkRun(p, word)
		return cell.Disjoint(gen.frame) && cell.Disjoint(gen.Constants) &&
			!slices.ContainsFunc(gen.slots, func(s slot) bool { return s.overlaps(cell[0]) })
	}
	for _, p := range o.places {
		if vacant(p) && gen.choose(2) == 1 {
			gen.addCell(goal{Formula: formulae.Top, at: p})
		}
	}
	most, places := 1, []Place{Path(gen.fresh())}
	if !o.simple || o.leftOrders || o.rightOrders {
		gen.partial = gen.partial || !o.simple || o.rightOrders
		most = gen.Bounds.Cells
		for _, p := range slices.Concat(o.places, gen.starts()) {
			for _, near := range []Place{p.Plus(word), p.Plus(-word), p.Parent().Plus(1), p.Parent().Plus(-1), p.Child(places[0].Name), p.Plus(2 * word), p.Plus(-2 * word)} {
				if near.canHoldCell() && p.Atom.Register == 0 {
					places = appendNew(places, near)
				}
			}
		}
		places = append(places, Path(gen.fresh()))
	}
	for ; most > 0; most-- {
		places = slices.DeleteFunc(places, func(p Place) bool { return !vacant(p) })
		i := gen.choose(len(places) + 1)
		if i == 0 {
			break
		}
		gen.addCell(goal{Formula: formulae.Top, at: places[i-1]})
		places = places[i:]
	}
}

func (gen *generator) outline() *outline {
	if gen.outlined == nil {
		gen.outlined = gen.search.outline(gen.left, gen.right)
	}
	return gen.outlined
}
