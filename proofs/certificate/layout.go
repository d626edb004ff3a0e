package certificate

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// This file holds the tables that reading and writing share.

// A step or a move starts with its rule, and a bit for each field that follows.
const (
	hasLine = 1 << iota
	hasLines
	hasN
	hasWitnesses
	hasPlan
	hasTerm
	hasEvidence
	hasFormula
	hasFact
	stepFields = 1<<iota - 1
	moveFields = hasLines | hasN | hasWitnesses
)

// A term starts with a bit for each piece that follows, or with isRoot alone.
const (
	hasHead = 1 << iota
	hasOffset
	hasSum
	hasParent
	isRoot
)

// A variable is written as index*origins + origin.
const (
	fresh     = iota // the kernel introduced it
	given            // of the judgment's statement
	atom             // a register, or after those another atom of the dialect
	bound            // by an enclosing binder; the outermost variable is 0
	stranger         // nothing is known of it; the first mention adds its kind
	annotated        // of the binder of a block's annotation; the block follows
	parameter        // of a definition, which follows
	origins
)

// quotation stands in for an Op. It starts a path from a block's precondition
// to one of its parts.
const quotation = 0x7F

// A sort is what may stand in one position of a formula.
type sort uint8

const (
	nothing sort = iota

	anyTerm // but the root
	anyPlace
	name
	integer
	alignment

	anyFormula
	aType
	aCell
)

var kindSorts = [...]sort{
	formulae.KindName: name, formulae.KindPlace: anyTerm, formulae.KindInteger: integer,
	formulae.KindType: aType, formulae.KindFormula: anyFormula,
}

func (s sort) admitsTerm(t formulae.Term) bool {
	switch s {
	case name:
		return t.Kind() == formulae.KindName
	case integer:
		return t.Head() == nil
	case alignment:
		k, constant := t.Constant()
		return constant && 1 <= k && k <= 4096 && k&(k-1) == 0
	}
	return s == anyPlace || !t.IsRoot()
}

func (s sort) admitsFormula(f *formulae.Formula) bool {
	return s == anyFormula || s == aType && f.IsType() || s == aCell && f.IsCell()
}

// A shape says what follows an Op, in this order.
type shape struct {
	narrow, binder bool
	term           sort
	parts          []sort
	many           sort // of one or more parts, which their number precedes
}

// shapes has a row for every Op but OpVariable, OpCall and OpTerm. Substitution
// can put an integer wherever a place may stand, and so can a certificate.
var shapes = [formulae.OpTerm]*shape{
	formulae.OpEmp: {}, formulae.OpTop: {}, formulae.OpFalse: {},
	formulae.OpMoreDown: {}, formulae.OpMoreUp: {}, formulae.OpBelow: {}, formulae.OpAbove: {},
	formulae.OpAny: {}, formulae.OpInt: {}, formulae.OpChar: {}, formulae.OpBool: {},
	formulae.OpLive: {}, formulae.OpDead: {},

	formulae.OpStar:      {many: anyFormula},
	formulae.OpAdjacent:  {many: anyFormula},
	formulae.OpWith:      {many: anyFormula},
	formulae.OpChoice:    {many: anyFormula},
	formulae.OpWand:      {parts: []sort{anyFormula, anyFormula}},
	formulae.OpForall:    {binder: true, parts: []sort{anyFormula}},
	formulae.OpExists:    {binder: true, parts: []sort{anyFormula}},
	formulae.OpIn:        {term: name, parts: []sort{anyFormula}},
	formulae.OpAt:        {term: anyPlace, parts: []sort{anyFormula}},
	formulae.OpJunk:      {term: integer},
	formulae.OpArray:     {term: integer, parts: []sort{aCell}},
	formulae.OpNarrow:    {narrow: true},
	formulae.OpNarrowIs:  {narrow: true, term: integer},
	formulae.OpSingle:    {term: anyTerm},
	formulae.OpCode:      {parts: []sort{anyFormula}},
	formulae.OpRef:       {term: name, many: aType},
	formulae.OpEqual:     {parts: []sort{anyTerm, anyTerm}},
	formulae.OpNotEqual:  {parts: []sort{anyTerm, anyTerm}},
	formulae.OpLess:      {parts: []sort{integer, integer}},
	formulae.OpLessEqual: {parts: []sort{integer, integer}},
	formulae.OpAligned:   {term: alignment, parts: []sort{anyTerm}},
	formulae.OpReadable:  {term: anyTerm, parts: []sort{integer, aCell}},
	formulae.OpLends:     {parts: []sort{anyFormula, anyFormula}},
}

// names lists what a certificate refers to by number.
type names struct {
	program    *machine.Program
	atoms      []*formulae.Var
	defs       []*formulae.Def
	defNumbers map[*formulae.Def]int
}

func namesOf(p *machine.Program) names {
	d := p.Set.Dialect
	n := names{p, slices.Concat(d.Registers, d.Atoms), slices.Concat(d.Defs, p.Defs), map[*formulae.Def]int{}}
	for _, data := range p.Statics() {
		n.atoms = append(n.atoms, data.Atom)
	}
	for i, def := range n.defs {
		n.defNumbers[def] = i
	}
	return n
}

// number returns the number of a definition, or if the kernel made it as an
// earlier stage of one, of that.
func (n *names) number(def *formulae.Def) (number int, staged bool) {
	if number, ok := n.defNumbers[def]; ok {
		return number, false
	}
	number, _ = n.number(def.Body.Parts[logic.WholeCall].Def)
	return number, true
}

// precondition returns a block's precondition, and the variables of its leading
// binder apart from it. A block without annotation has neither.
func precondition(b *machine.Block) (*formulae.Formula, []*formulae.Var) {
	if b.Type == nil {
		return nil, nil
	}
	if f := b.Type.Body(); f.Op == formulae.OpExists {
		return f.Body(), f.Vars
	}
	return b.Type.Body(), nil
}
