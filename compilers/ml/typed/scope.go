package typed

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// A scope holds the names that one let or rule declares.
type scope struct {
	outer    *scope
	values   map[string]*Node // what a use of the name is, with a type to instantiate
	types    map[string]*typeFunction
	fixities map[string]*fixity
}

// A typeFunction is what the name of a type stands for.
type typeFunction struct {
	params []*Type
	body   *Type
}

func (s *scope) nested() *scope {
	return &scope{s, map[string]*Node{}, map[string]*typeFunction{}, map[string]*fixity{}}
}

func values(s *scope) map[string]*Node        { return s.values }
func types(s *scope) map[string]*typeFunction { return s.types }
func fixities(s *scope) map[string]*fixity    { return s.fixities }

// lookUp returns the innermost meaning of a name in one of the tables, or nil.
func lookUp[T any](s *scope, table func(*scope) map[string]*T, name string) *T {
	for ; s != nil; s = s.outer {
		if meaning, ok := table(s)[name]; ok {
			return meaning
		}
	}
	return nil
}

// foreign gives Standard ML's spelling for that of other languages.
var foreign = map[string]string{"==": "=", "!=": "<>", "&&": "andalso", "||": "orelse", "%": "mod"}

// need is lookUp for a name that must be declared.
func need[T any](s *scope, table func(*scope) map[string]*T, name string, pos formulae.Pos) *T {
	if meaning := lookUp(s, table, name); meaning != nil {
		return meaning
	}
	if strings.Contains(name, ".") || slices.Contains([]string{"string", "char", "real", "word", "exn", "array", "print", "^", "/"}, name) {
		syntax.Fail(diag.MLUnsupported, pos, "%s is not in talml's basis", name)
	}
	var known []string
	for ; s != nil; s = s.outer {
		known = append(known, slices.Sorted(maps.Keys(table(s)))...)
	}
	fault := diag.Diagnostic{Pos: pos, Code: diag.MLUnbound, Message: name + " is not declared"}
	if near := cmp.Or(foreign[name], diag.NearMiss(name, known)); near != "" {
		fault.Fix = "did you mean " + near + "?"
	}
	panic(fault)
}

func (s *scope) declare(vars ...*Var) {
	for _, v := range vars {
		s.values[v.Name] = &Node{Op: Variable, Var: v, Type: v.Type}
	}
}

func (s *scope) declareConstructor(name string, k *Constructor) {
	s.values[name] = &Node{Op: Construct, Constructor: k, Type: k.scheme()}
}

func (s *scope) declareType(con *Con) {
	s.types[con.Name] = &typeFunction{con.Params, apply(con, con.Params...)}
}

// initialScope has what the prelude cannot declare for itself.
func initialScope() *scope {
	s := (*scope)(nil).nested()
	s.types["unit"] = &typeFunction{body: unitType}
	for con, constructors := range map[*Con]string{Int: "", boolCon: "false true", listCon: "nil ::", Ref: "ref"} {
		s.declareType(con)
		for i, name := range strings.Fields(constructors) {
			s.declareConstructor(name, con.Constructors[i])
		}
	}
	a, comparable := &Type{level: generic}, &Type{level: generic, equality: true}
	for names, t := range map[string]*Type{
		"+ - * div mod": arrow(product(intType, intType), intType),
		"< > <= >=":     arrow(product(intType, intType), boolType),
		"= <>":          arrow(product(comparable, comparable), boolType),
		"~":             arrow(intType, intType),
		"not":           arrow(boolType, boolType),
		"!":             arrow(apply(Ref, a), a),
		":=":            arrow(product(apply(Ref, a), a), unitType),
	} {
		for name := range strings.FieldsSeq(names) {
			s.values[name] = &Node{Op: Primitive, Name: name, Type: t}
		}
	}
	return s
}
