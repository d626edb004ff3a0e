package formulae

import (
	"fmt"
	"strings"
)

func (f *Formula) String() string { return new(Printer).Formula(f) }
func (t Term) String() string     { return new(Printer).Term(t) }
func (s Sequent) String() string  { return new(Printer).Sequent(s) }

// A Printer writes trees as the parser reads them. Over its life it spells each
// variable in one way, and no two alike. The zero Printer is ready to use.
//
// Two things that only substitution makes have no written form. A path that
// ignores the containers around it starts at "root", and a run outside any
// container starts at "here".
type Printer struct {
	// Dialect gives the widths of cells. Without it, l[a, b] is spelled out.
	Dialect *Dialect
	Unicode bool

	names  *spellings
	filler *Filler
	out    strings.Builder
}

// Formula returns the text of f.
func (p *Printer) Formula(f *Formula) string {
	p.start(f)
	p.formula(f, position{})
	return p.out.String()
}

// Term returns the text of t.
func (p *Printer) Term(t Term) string {
	p.start()
	return p.names.term(t)
}

// Def returns the declaration of def.
func (p *Printer) Def(def *Def) string {
	p.start(def.Body)
	p.names.claim(def)
	p.write("def ", def.Name)
	if len(def.Params) > 0 {
		p.write("(", p.variables(def.Params), ")")
	}
	p.write(" = ")
	p.formula(def.Body, position{enclosed: true})
	return p.out.String()
}

// Sequent returns the text of s.
func (p *Printer) Sequent(s Sequent) string {
	p.start(s.Left, s.Right)
	if len(s.Vars) > 0 {
		p.write(p.variables(s.Vars), p.either(" || ", " ‖ "))
	}
	p.formula(s.Left, position{})
	p.write(p.either(" |- ", " ⊢ "))
	p.formula(s.Right, position{})
	return p.out.String()
}

func (p *Printer) start(formulae ...*Formula) {
	if p.names == nil {
		p.names, p.filler = newSpellings(p.Dialect), NewFiller(Plain)
	}
	for _, f := range formulae {
		p.names.favourAtoms(f)
	}
	p.out.Reset()
}

// A position is what the text around a formula asks of it.
type position struct {
	operator Op   // the infix operator that it is an operand of, or OpEmp
	followed bool // a binder here would swallow what comes next
	enclosed bool // it may be seen from a place other than the root
}

func (at position) bracketed() position { return position{enclosed: at.enclosed} }

// notation has the ASCII and Unicode spellings of each connective.
var notation = [...][2]string{
	OpEmp: {"emp", "emp"}, OpTop: {"top", "⊤"}, OpFalse: {"false", "false"},
	OpStar: {" * ", " ⊗ "}, OpAdjacent: {" :: ", " ∘ "}, OpWith: {" & ", " & "},
	OpChoice: {" | ", " ⊕ "}, OpWand: {" -o ", " ⊸ "},
	OpForall: {"forall ", "∀"}, OpExists: {"exists ", "∃"},
	OpMoreDown: {"more<", "more←"}, OpMoreUp: {"more>", "more→"},
	OpBelow: {"more<", "more←"}, OpAbove: {"more>", "more→"},
	OpJunk: {"junk", "junk"}, OpArray: {"array", "array"},
	OpAny: {"_", "_"}, OpInt: {"int", "int"}, OpChar: {"char", "char"}, OpBool: {"bool", "bool"},
	OpSingle: {"S", "S"}, OpLive: {"live", "live"}, OpDead: {"dead", "dead"}, OpRef: {"ref", "ref"},
	OpEqual: {" == ", " == "}, OpNotEqual: {" != ", " ≠ "},
	OpLess: {" < ", " < "}, OpLessEqual: {" <= ", " ≤ "}, OpLends: {" in ", " in "},
}

func (p *Printer) formula(f *Formula, at position) {
	switch f.Op {
	case OpStar, OpAdjacent, OpWith, OpChoice, OpWand:
		p.infix(f, at)
	case OpForall, OpExists:
		defer p.parenthesise(at.followed)()
		p.write(p.symbol(f.Op), p.variables(f.Vars), ". ")
		p.formula(f.Body(), at.bracketed())
	case OpIn, OpAt:
		p.container([]*Formula{f}, at)
	case OpBelow, OpAbove, OpJunk, OpArray:
		p.run("here", f)
	case OpVariable, OpTerm:
		p.write(p.names.term(f.Term))
	case OpCall:
		if p.names.claim(f.Def) && len(f.Parts) == 0 {
			p.write(f.Def.Name)
		} else {
			p.call(f.Def.Name, f.Parts)
		}
	case OpNarrow:
		p.write(narrowName(f))
	case OpNarrowIs:
		p.call(narrowName(f), nil, p.names.term(f.Term))
	case OpSingle, OpRef:
		p.call(p.symbol(f.Op), f.Parts, p.names.term(f.Term))
	case OpCode:
		p.code(f.Body())
	case OpEqual, OpNotEqual, OpLess, OpLessEqual, OpLends:
		p.relations([]*Formula{f}, at)
	case OpAligned:
		p.write("[aligned(", p.names.term(f.Body().Term), ", ", p.names.term(f.Term), ")]")
	case OpReadable:
		p.write("[")
		p.call("readable", f.Parts, p.names.term(f.Term))
		p.write("]")
	default:
		p.write(p.symbol(f.Op))
	}
}

func (p *Printer) infix(f *Formula, at position) {
	groups := p.groups(f)
	// Only under | and -o do readers know the precedence without parentheses.
	bare := at.operator == OpEmp || at.operator == OpWand || at.operator == OpChoice && f.Op != OpWand
	if at.operator == f.Op || len(groups) > 1 && !bare {
		defer p.parenthesise(true)()
		at = at.bracketed()
	}
	for i, group := range groups {
		if i > 0 {
			p.write(p.symbol(f.Op))
		}
		inner := position{f.Op, at.followed || i < len(groups)-1, at.enclosed}
		if f.Op == OpWand && i > 0 {
			inner.operator = OpEmp
		}
		switch {
		case len(group) == 1:
			p.formula(group[0], inner)
		case f.Op == OpStar:
			p.relations(group, inner)
		default:
			p.container(group, inner)
		}
	}
}

// groups splits f's parts into those written as one: l[a, b] and [a < b < c].
func (p *Printer) groups(f *Formula) (groups [][]*Formula) {
	start := 0
	for i, part := range f.Parts {
		if i+1 < len(f.Parts) {
			next := f.Parts[i+1]
			if f.Op == OpAdjacent && p.neighbours(part, next) || f.Op == OpStar && chained(part, next) {
				continue
			}
		}
		groups, start = append(groups, f.Parts[start:i+1]), i+1
	}
	return groups
}

func (p *Printer) neighbours(f, g *Formula) bool {
	isCell := func(f *Formula) bool { return (f.Op == OpIn || f.Op == OpAt) && f.Body().IsCell() }
	return p.Dialect != nil && isCell(f) && isCell(g) && f.Op == g.Op && f.Term.SameBase(g.Term) &&
		f.Term.Offset < g.Term.Offset && g.Term.Offset-f.Term.Offset == p.Dialect.Width(f.Body())
}

// IsCell reports whether f is a type or a narrow cell, and so has a width.
func (f *Formula) IsCell() bool { return f.Op == OpNarrow || f.Op == OpNarrowIs || f.IsType() }

func chained(f, g *Formula) bool {
	isOrder := func(f *Formula) bool { return f.Op == OpLess || f.Op == OpLessEqual }
	return isOrder(f) && isOrder(g) && f.Parts[1].Term.Equal(g.Parts[0].Term)
}

func (p *Printer) relations(chain []*Formula, at position) {
	p.write("[")
	p.formula(chain[0].Parts[0], at.bracketed())
	for _, fact := range chain {
		p.write(p.symbol(fact.Op))
		p.formula(fact.Parts[1], at.bracketed())
	}
	p.write("]")
}

// container writes one container, or several neighbouring cells, under the
// longest path that they share.
func (p *Printer) container(cells []*Formula, at position) {
	first := cells[0]
	var path []string
	if first.Op == OpAt && at.enclosed && !startsAtVariable(first.Term) && !first.Term.IsRoot() {
		path = append(path, "root")
	}
	for {
		path = append(path, p.names.step(cells[0].Term))
		body := cells[0].Body()
		if body.Op == OpIn {
			cells = cells[0].Parts
		} else if body.Op == OpAdjacent && len(p.groups(body)) == 1 && body.Parts[0].Op == OpIn {
			cells = body.Parts
		} else {
			break
		}
	}
	place := strings.Join(path, ".")
	if body := cells[0].Body(); OpBelow <= body.Op && body.Op <= OpArray {
		if len(path) == 1 {
			place = p.names.term(first.Term)
		}
		p.run(place, body)
		return
	}
	p.write(place, "[")
	for i, cell := range cells {
		if i > 0 {
			p.write(", ")
		}
		p.formula(cell.Body(), position{enclosed: true})
	}
	p.write("]")
}

// startsAtVariable reports whether a path starts with a variable of kind P.
func startsAtVariable(path Term) bool {
	for path.IsPlace() && !path.IsRoot() {
		path = path.Parent()
	}
	return !path.IsRoot()
}

func (p *Printer) run(place string, f *Formula) {
	if f.Op == OpBelow || f.Op == OpAbove {
		p.call(p.symbol(f.Op), nil, place)
	} else {
		p.call(p.symbol(f.Op), f.Parts, place, p.names.term(f.Term))
	}
}

func (p *Printer) code(precondition *Formula) {
	p.write("code ")
	if precondition.Op == OpExists {
		p.write(p.symbol(OpForall), p.variables(precondition.Vars), ". ")
		precondition = precondition.Body()
	}
	p.write("{ ")
	p.formula(p.withoutBlanks(precondition), position{})
	p.write(" }")
}

// withoutBlanks drops the registers that [Dialect.Precondition] would put back.
func (p *Printer) withoutBlanks(f *Formula) *Formula {
	if f.Op == OpExists {
		return Exists(f.Vars, p.withoutBlanks(f.Body()))
	}
	if f.Op != OpStar {
		return f
	}
	var blanks RegisterSet
	kept := len(f.Parts)
	for ; kept > 0; kept-- {
		part := f.Parts[kept-1]
		register := named(part.Term, nil).some.registers
		ascending := blanks&(register<<1-1) == 0
		if part.Op != OpIn || part.Body().Op != OpAny || register == 0 || !ascending {
			break
		}
		blanks |= register
	}
	if rest := Star(f.Parts[:kept]...); blanks != 0 && p.filler.Mentioned(rest)&blanks == 0 {
		return rest
	}
	return f
}

// call writes name(terms..., parts...).
func (p *Printer) call(name string, parts []*Formula, terms ...string) {
	p.write(name, "(", strings.Join(terms, ", "))
	for i, part := range parts {
		if i+len(terms) > 0 {
			p.write(", ")
		}
		p.formula(part, position{enclosed: true})
	}
	p.write(")")
}

func (p *Printer) variables(vars []*Var) string {
	declared := make([]string, len(vars))
	for i, v := range vars {
		declared[i] = p.names.spell(v) + ":" + v.Kind.String()
	}
	return strings.Join(declared, ", ")
}

func narrowName(f *Formula) string {
	if f.Signed {
		return fmt.Sprint("i", 8*f.Width)
	}
	return fmt.Sprint("u", 8*f.Width)
}

// parenthesise opens a parenthesis if needed, and returns what closes it.
func (p *Printer) parenthesise(needed bool) func() {
	if !needed {
		return func() {}
	}
	p.write("(")
	return func() { p.write(")") }
}

func (p *Printer) symbol(op Op) string { return p.either(notation[op][0], notation[op][1]) }

func (p *Printer) either(ascii, unicode string) string {
	if p.Unicode {
		return unicode
	}
	return ascii
}

func (p *Printer) write(texts ...string) {
	for _, text := range texts {
		p.out.WriteString(text)
	}
}
