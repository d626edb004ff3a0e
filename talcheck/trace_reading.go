package talcheck

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/bunch"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/talcheck/infer"
)

// maxTraceFacts is how many of the latest facts a step shows.
const maxTraceFacts = 12

// A reading turns the checker's context into a formula that outlives it. The
// kernel reuses its variables, so each gets a copy, whose name no other has.
type reading struct {
	*tracer
	printer formulae.Printer
	copies  map[*formulae.Var]*formulae.Var
	// matters has the integers that the checker made up, and that the formula
	// must name. Any other is shown by its type.
	matters map[*formulae.Var]bool
}

func (t *tracer) read() *reading {
	r := &reading{t, formulae.Printer{Dialect: t.Set.Dialect}, map[*formulae.Var]*formulae.Var{}, map[*formulae.Var]bool{}}
	for _, v := range slices.Backward(infer.Scope(t.owner)) { // a proc's own come last, and keep their names
		r.printer.Term(v.Term())
	}
	for _, v := range t.typist.Given() {
		r.printer.Term(v.Term())
	}
	for i := 0; t.typist.Fresh(i) != nil; i++ { // the oldest first, so that names stay along a path
		if v := t.typist.Fresh(i); v.Kind != formulae.KindInteger {
			r.printer.Term(v.Term())
		}
	}
	return r
}

// rename is the substitution that makes a formula normal and lasting.
func (r *reading) rename(v *formulae.Var) (formulae.Arg, bool) {
	if v.Kind.IsTerm() {
		if normal := r.typist.Normal(v.Term()); !normal.Equal(v.Term()) {
			return formulae.Arg{Term: normal.Apply(r.rename)}, true
		}
	}
	if madeUp(v) {
		if r.integers[v] == nil {
			r.integers[v] = formulae.NewVar(r.unusedName(), v.Kind)
		}
		return r.integers[v].Arg(), true
	}
	if r.copies[v] == nil {
		if r.copies[v] = v; v.Fresh || r.printer.Term(v.Term()) != v.Name {
			r.copies[v] = formulae.NewVar(r.printer.Term(v.Term()), v.Kind)
		}
	}
	return r.copies[v].Arg(), r.copies[v] != v
}

func madeUp(v *formulae.Var) bool { return v.Fresh && v.Kind == formulae.KindInteger }

func (r *reading) unusedName() string {
	name := fmt.Sprint("n", len(r.integers)+1)
	for slices.ContainsFunc(r.typist.Given(), func(v *formulae.Var) bool { return v.Name == name }) {
		name += "'"
	}
	return name
}

// formula returns the hypotheses, with the registers up to date, and then the facts.
// It is top if a register cannot be brought up to date. The checker is left as it was.
func (r *reading) formula() (whole *formulae.Formula) {
	t := *r.typist
	mark, fuel, mismatch := t.Mark(), t.Fuel, r.prover.Mismatch
	defer func() {
		t.Undo(mark)
		t.Fuel, r.prover.Mismatch = fuel, mismatch
		switch stop := recover().(type) {
		case nil:
		case *typing.Fault:
			whole = formulae.Top
		default:
			panic(stop)
		}
	}()
	t.Flush()

	held := map[*formulae.Var]bool{}
	for _, l := range t.Lines() {
		f := t.Formula(l)
		t.Place(l).Mentions(r.addTo(r.matters))
		if f.Mentions(r.addTo(held)); !isNumber(f) {
			f.Mentions(r.addTo(r.matters))
		}
	}
	var facts []*formulae.Formula
	for _, fact := range slices.Backward(t.Facts()) {
		if f := written(fact); len(facts) < maxTraceFacts && f != nil && !slices.ContainsFunc(facts, f.Equal) &&
			!f.Mentions(func(v *formulae.Var) bool { return madeUp(v) && !held[v] && !r.matters[v] }) {
			f.Mentions(r.addTo(r.matters))
			facts = append(facts, f)
		}
	}
	slices.Reverse(facts)
	for _, s := range t.Statements() {
		facts = append(facts, located(s.Formula, s.Place))
	}
	return formulae.Star(append([]*formulae.Formula{r.tree(bunch.Of(t.Context, t.Lines()))}, facts...)...).Apply(r.rename)
}

func (r *reading) addTo(set map[*formulae.Var]bool) func(*formulae.Var) bool {
	return func(v *formulae.Var) bool {
		set[v], r.names = true, r.names+1
		return false
	}
}

func isNumber(cell *formulae.Formula) bool {
	return (cell.Op == formulae.OpSingle || cell.Op == formulae.OpNarrowIs) && cell.Term.Head() == nil
}

// written returns a fact as a formula, or nil if it holds of any word or run.
func written(f logic.Fact) *formulae.Formula {
	switch {
	case f.Op == formulae.OpAt || max(f.A.Offset, f.B.Offset) >= 1<<53 || min(f.A.Offset, f.B.Offset) <= -1<<53:
		return nil
	case f.Op == formulae.OpAligned:
		return formulae.Aligned(f.A, f.B.Offset)
	case f.Op == formulae.OpLessEqual && f.A.Offset == 1 && f.A.Base != nil:
		return formulae.Compare(f.A.Plus(-1), formulae.OpLess, f.B)
	}
	return formulae.Compare(f.A, f.Op, f.B)
}

func (r *reading) tree(b *bunch.Tree) *formulae.Formula {
	if b.Line != 0 {
		return located(r.typed(r.typist.Formula(b.Line)), r.typist.Place(b.Line))
	}
	parts := make([]*formulae.Formula, len(b.Parts))
	for i, part := range b.Parts {
		parts[i] = r.tree(part)
	}
	if b.Adjacent {
		return formulae.Adjacent(parts...)
	}
	return formulae.Star(parts...)
}

// Types that are only their names.
var (
	returnType = formulae.Call(&formulae.Def{Name: "return", Kind: formulae.KindType})
	anyCode    = formulae.Call(&formulae.Def{Name: "code { ... }", Kind: formulae.KindType})
)

// typed shortens a cell's type. It forgets the name of an integer, unless that matters.
func (r *reading) typed(cell *formulae.Formula) *formulae.Formula {
	if r.returns != nil && cell.Op == formulae.OpCode && cell.EqualBy(r.returns, r.typist.Same) {
		return returnType
	}
	if !isNumber(cell) || !cell.Term.Mentions(func(v *formulae.Var) bool { return madeUp(v) && !r.matters[v] }) {
		return cell
	}
	if cell.Op == formulae.OpNarrowIs {
		return formulae.Narrow(cell.Width, cell.Signed)
	}
	for _, typ := range []*formulae.Formula{formulae.Bool, formulae.Char} {
		if values := r.typist.Range(cell.Term); values.Within(logic.RangeOf(typ)) {
			return typ
		}
	}
	return formulae.Int
}

// needed returns what would have avoided a fault, or nil.
func (r *reading) needed(f *typing.Fault) *formulae.Formula {
	holder := f.Value.Source
	if f.Value.Register != nil {
		holder = f.Value.Register.Term()
	}
	switch known := holder.Head() != nil; {
	case f.Kind == typing.Mismatch && r.prover.Mismatch != nil:
		return r.unmet(f, r.prover.Mismatch)
	case f.Kind == typing.NotLive && f.Size == 0:
		return formulae.Call(r.Set.Regions.Region, formulae.Arg{Term: f.Place})
	case f.Kind == typing.NotLive:
		return formulae.Star(formulae.Call(r.Set.Regions.Region, formulae.Arg{Term: f.Place.Parent()}), located(formulae.Any, f.Place))
	case f.Kind == typing.NotOwned && f.Size == r.Set.Dialect.Word:
		return located(formulae.Any, f.Place)
	case f.Kind == typing.NotOwned:
		return located(formulae.Junk(formulae.Number(f.Size)), f.Place)
	case f.Kind == typing.NoInteger && known:
		return located(formulae.Int, holder)
	case f.Kind == typing.NoCode && known:
		return located(anyCode, holder)
	case f.Kind == typing.NoAddress && known:
		cell := formulae.NewVar("somewhere", formulae.KindPlace).Term()
		return formulae.Star(located(formulae.Single(cell), holder), located(formulae.Any, cell))
	case f.Kind == typing.WrongElement:
		return located(f.Type, f.Place)
	case f.Kind == typing.BadDivision:
		return formulae.Compare(f.Fact.A, f.Fact.Op, f.Fact.B)
	}
	return nil
}

// unmet returns the part of a jump's target that failed; for a leak, all of it.
func (r *reading) unmet(f *typing.Fault, why *proofs.Mismatch) *formulae.Formula {
	switch {
	case why.Kind == proofs.Leak && f.Block >= 0 && !r.Blocks[f.Block].Proc:
		return r.Blocks[f.Block].Type.Body()
	case why.Kind == proofs.Leak || why.Need == nil:
		return nil
	case why.Kind == proofs.Taken && len(why.Have) > 0:
		return formulae.Star(located(r.typed(why.Have[0].Formula), why.Have[0].Place), located(why.Need, why.Place))
	}
	return located(why.Need, why.Place)
}

// located returns f @ place as a formula.
func located(f *formulae.Formula, place formulae.Term) *formulae.Formula {
	if f.IsFact() && f.Op != formulae.OpLends && f.Op != formulae.OpReadable {
		return f
	}
	return formulae.In(place, f)
}
