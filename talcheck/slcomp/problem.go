package slcomp

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// The atoms of every translation. A location is a name, and the integer n is
// stored as the name number+n, since a cell's integers have only 64 bits.
var (
	nilAtom    = formulae.NewAtom("nil")
	numberAtom = formulae.NewAtom("number")
)

// A sort is Int, or a sort of locations with the record that they point at.
type sort struct {
	name   string
	record *record
}

var integer = &sort{name: "Int"}

// A record is a datatype with one constructor.
type record struct {
	constructor string
	fields      []*formulae.Var // atoms
	sorts       []*sort
}

type variable struct {
	*formulae.Var
	sort *sort
}

type predicate struct {
	*formulae.Def
	sorts []*sort
}

// A problem is what the commands so far have declared and asserted.
type problem struct {
	sorts      map[string]*sort
	records    map[string]*record
	predicates map[string]predicate
	variables  map[string][]variable // the innermost last
	defining   []*formulae.Def       // the predicates whose bodies are being read
	recurs     bool                  // whether this body calls one of them

	declared, facts int // variables and comparisons so far

	constants        []*formulae.Var
	asserted, denied []meaning
}

// translate returns a sequent that is valid just when the last (check-sat) is
// unsat, and the number of its variables, bound ones included.
func translate(text string) (sequent formulae.Sequent, variables int) {
	commands := parse(text)
	is := func(name string) func(expr) bool {
		return func(e expr) bool { return len(e.list) > 0 && e.list[0].symbol == name }
	}
	if exit := slices.IndexFunc(commands, is("exit")); exit >= 0 {
		commands = commands[:exit]
	}
	for len(commands) > 0 && !is("check-sat")(commands[len(commands)-1]) {
		commands = commands[:len(commands)-1]
	}
	if len(commands) == 0 {
		expr{}.fail(diag.MalformedProblem, "the problem has no (check-sat)")
	}
	p := problem{
		sorts: map[string]*sort{"Int": integer}, records: map[string]*record{},
		predicates: map[string]predicate{}, variables: map[string][]variable{},
	}
	for _, command := range commands {
		p.command(command)
	}
	var arms []*formulae.Formula
	for _, m := range p.denied {
		arms = append(arms, m.spatial())
	}
	return formulae.Sequent{Vars: p.constants, Left: conjunction(p.asserted).spatial(), Right: formulae.Choice(arms...)}, p.declared
}

func (p *problem) command(e expr) {
	e.items(-1)
	switch name, args := e.call(); name {
	case "set-logic", "set-info", "set-option", "check-sat", "get-model", "get-info", "echo":
	case "declare-sort":
		if e.items(3)[2].symbol != "0" {
			e.fail(diag.UnsupportedProblem, "sorts with parameters are not supported")
		}
		declare(p.sorts, args[0], &sort{name: args[0].name()})
	case "declare-datatype":
		p.declareRecord(e.items(3)[1], args[1])
	case "declare-datatypes":
		names := e.items(3)[1].items(-1)
		for i, constructors := range args[1].items(len(names)) {
			p.declareRecord(names[i].items(2)[0], constructors)
		}
	case "declare-heap":
		for _, pair := range args {
			p.declareHeap(pair)
		}
	case "declare-const":
		p.declareConstant(e.items(3)[1], args[1])
	case "declare-fun":
		if len(e.items(4)[2].items(-1)) > 0 {
			e.fail(diag.UnsupportedProblem, "uninterpreted functions are not supported")
		}
		p.declareConstant(args[0], args[2])
	case "define-fun", "define-fun-rec":
		p.define([]expr{{pos: e.pos, isList: true, list: e.items(5)[1:4]}}, args[3:])
	case "define-funs-rec":
		signatures := e.items(3)[1].items(-1)
		p.define(signatures, args[1].items(len(signatures)))
	case "assert":
		p.assert(e.items(2)[1])
	default:
		e.fail(diag.UnsupportedProblem, "the command %q is not supported", name)
	}
}

func declare[T any](names map[string]T, name expr, value T) {
	if _, taken := names[name.name()]; taken {
		name.fail(diag.MalformedProblem, "%q is declared twice", name.symbol)
	}
	names[name.symbol] = value
}

func (p *problem) sort(e expr) *sort {
	s := p.sorts[e.symbol]
	if s == nil || e.isList {
		e.fail(diag.UnsupportedProblem, "only Int and declared sorts of locations are supported here")
	}
	return s
}

func (p *problem) declareRecord(name, constructors expr) {
	if len(constructors.items(-1)) != 1 || len(constructors.list[0].list) < 2 {
		constructors.fail(diag.UnsupportedProblem, "only datatypes with one constructor and some fields are supported")
	}
	constructor, fields := constructors.list[0].call()
	r := &record{constructor: constructor}
	for _, field := range fields {
		r.fields, r.sorts = append(r.fields, formulae.NewAtom(field.items(2)[0].name())), append(r.sorts, p.sort(field.list[1]))
	}
	declare(p.records, name, r)
}

// declareHeap gives a sort of locations a record with fields of its own, so
// that the heaps of different sorts never meet.
func (p *problem) declareHeap(pair expr) {
	locations, cell := p.sort(pair.items(2)[0]), pair.list[1]
	if locations == integer || locations.record != nil {
		pair.fail(diag.UnsupportedProblem, "each heap needs a declared sort of locations of its own")
	}
	r := p.records[cell.symbol]
	if r == nil {
		r = &record{fields: []*formulae.Var{formulae.NewAtom("value")}, sorts: []*sort{p.sort(cell)}}
	}
	locations.record = &record{constructor: r.constructor, sorts: r.sorts}
	for _, field := range r.fields {
		locations.record.fields = append(locations.record.fields, formulae.NewAtom(field.Name))
	}
}

func (p *problem) declareConstant(name, sort expr) {
	v := p.newVariable(name, sort, len(p.constants))
	declare(p.variables, name, []variable{v})
	p.constants = append(p.constants, v.Var)
}

func (p *problem) newVariable(name, sort expr, index int) variable {
	v := variable{formulae.NewVar(name.name(), formulae.KindName), p.sort(sort)}
	if v.sort == integer {
		v.Init(v.Name, formulae.KindInteger)
	}
	v.Index, p.declared = int32(index), p.declared+1
	return v
}

// binder returns the variables of a list such as ((x Ref) (n Int)).
func (p *problem) binder(list expr) (bound []variable, vars []*formulae.Var) {
	for i, pair := range list.items(-1) {
		bound = append(bound, p.newVariable(pair.items(2)[0], pair.list[1], i))
		vars = append(vars, bound[i].Var)
	}
	return bound, vars
}

// within returns the meaning of a formula in the scope of some variables.
func (p *problem) within(bound []variable, e expr) meaning {
	for _, v := range bound {
		p.variables[v.Name] = append(p.variables[v.Name], v)
	}
	m := p.formula(e)
	for _, v := range bound {
		if p.variables[v.Name] = p.variables[v.Name][:len(p.variables[v.Name])-1]; len(p.variables[v.Name]) == 0 {
			delete(p.variables, v.Name)
		}
	}
	return m
}

// define reads predicates that may call each other. One with cases counts as
// recursive too, which keeps it folded until its cases matter.
func (p *problem) define(signatures, bodies []expr) {
	params := make([][]variable, len(signatures))
	for i, signature := range signatures {
		if signature.items(3)[2].symbol != "Bool" {
			signature.fail(diag.UnsupportedProblem, "only functions to Bool are supported")
		}
		f := predicate{Def: &formulae.Def{Name: signature.list[0].name(), Pos: signature.pos, Kind: formulae.KindFormula}}
		params[i], f.Params = p.binder(signature.list[1])
		for _, param := range params[i] {
			f.sorts = append(f.sorts, param.sort)
		}
		declare(p.predicates, signature.list[0], f)
		p.defining = append(p.defining, f.Def)
	}
	for i, def := range p.defining {
		p.recurs = false
		def.Body = p.within(params[i], bodies[i]).spatial()
		def.Recursive = p.recurs || def.Body.Op == formulae.OpChoice
		if def.Body.Mentions(func(v *formulae.Var) bool { return !v.Constant && formulae.IndexOf(def.Params, v) < 0 }) {
			bodies[i].fail(diag.UnsupportedProblem, "a predicate that mentions a declared constant is not supported")
		}
	}
	p.defining = nil
}

// assert adds a formula to the left of the sequent, or what it denies to the right.
func (p *problem) assert(e expr) {
	switch name, args := e.call(); {
	case name == "and":
		for _, arg := range args {
			p.assert(arg)
		}
	case name != "not":
		p.asserted = append(p.asserted, p.formula(e))
	default:
		if m := p.formula(e.items(2)[1]); m.negation != nil {
			p.asserted = append(p.asserted, m.not())
		} else {
			p.denied = append(p.denied, m)
		}
	}
}
