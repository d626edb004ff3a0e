package syntax

import (
	"maps"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
)

// A Scope says what names mean. Terms and formulae never stand in the same
// position, so a name may mean one of each. After [Scope.Define], goroutines
// may share a scope.
type Scope struct {
	*globals
	outer *Scope
	vars  map[string]*formulae.Var
	// implied names count only where nothing else has the name.
	implied map[string]formulae.Arg
}

type globals struct {
	dialect   *formulae.Dialect
	filler    *formulae.Filler
	registers map[string]*formulae.Var // in lower case
	atoms     map[string]*formulae.Var
	defs      map[string]*formulae.Def // nil for one that could not be read
	open      bool                     // an undeclared name is a new atom
	notes     *Notes
}

// NewScope returns the scope in which a program for the dialect starts.
func NewScope(dialect *formulae.Dialect) *Scope {
	g := &globals{
		dialect: dialect, filler: formulae.NewFiller(dialect),
		registers: map[string]*formulae.Var{}, atoms: byName(dialect.Atoms), defs: map[string]*formulae.Def{},
	}
	for _, register := range dialect.Registers {
		g.registers[strings.ToLower(register.Name)] = register
	}
	for _, def := range dialect.Defs {
		g.defs[def.Name] = def
	}
	return &Scope{globals: g}
}

func newOpenScope(dialect *formulae.Dialect) *Scope {
	s := NewScope(dialect)
	s.open = true
	return s
}

// Bind returns s with more variables.
func (s *Scope) Bind(vars []*formulae.Var) *Scope {
	return &Scope{globals: s.globals, outer: s, vars: byName(vars), implied: s.implied}
}

// Imply returns s with names that every declaration shadows, even an outer one.
func (s *Scope) Imply(names map[string]formulae.Arg) *Scope {
	return &Scope{globals: s.globals, outer: s, implied: names}
}

// Filler returns a filler that has learnt the scope's definitions.
func (s *Scope) Filler() *formulae.Filler { return s.filler }

// IsRegister reports whether name is a register's, in any letter case.
func (s *Scope) IsRegister(name string) bool { return s.registers[strings.ToLower(name)] != nil }

// variable returns the innermost variable of that name and sort, or nil.
func (s *Scope) variable(name string, isTerm bool) *formulae.Var {
	for ; s != nil; s = s.outer {
		if v := s.vars[name]; v != nil && v.Kind.IsTerm() == isTerm {
			return v
		}
	}
	return nil
}

// term returns what a name means as a term.
func (s *Scope) term(name string) (formulae.Term, bool) {
	v := s.variable(name, true)
	if v == nil {
		v = s.atoms[name]
	}
	if v == nil {
		v = s.registers[strings.ToLower(name)]
	}
	if v != nil {
		return v.Term(), true
	}
	arg, implied := s.implied[name]
	return arg.Term, name == "nil" || implied && arg.Formula == nil
}

// candidates lists the names of one sort.
func (s *Scope) candidates(isTerm bool) []string {
	list := slices.Concat(names(s.defs), names(constants), constructors)
	if isTerm {
		list = slices.Concat(names(s.atoms), names(s.registers), []string{"nil"})
	}
	for name, arg := range s.implied {
		if (arg.Formula == nil) == isTerm {
			list = append(list, name)
		}
	}
	for ; s != nil; s = s.outer {
		for name, v := range s.vars {
			if v.Kind.IsTerm() == isTerm {
				list = append(list, name)
			}
		}
	}
	return list
}

// bind declares variables, and enters their scope.
func (r *resolver) bind(declared []*variable) []*formulae.Var {
	if len(declared) == 0 {
		return nil
	}
	vars := make([]*formulae.Var, len(declared))
	var kind formulae.Kind
	for i, d := range slices.Backward(declared) {
		name := d.Name.Value
		if d.Kind.Value != "" {
			k := strings.Index("NPITF", d.Kind.Value)
			if k < 0 || len(d.Kind.Value) > 1 {
				panic(errorAt(d.Kind, WrongKind, "%s is not a kind: the kinds are N, P, I, T and F", Quote(d.Kind.Value)))
			}
			kind = formulae.Kind(k)
		} else if i == len(declared)-1 {
			panic(errorAt(d.Name, Malformed, "%s needs a kind: one of :N, :P, :I, :T and :F", Quote(name)))
		}
		if r.IsRegister(name) {
			panic(errorAt(d.Name, ReservedName, "%s is a register, and cannot name a variable", Quote(name)))
		}
		if formulae.Reserved(name, kind) || isReserve(name) {
			panic(errorAt(d.Name, ReservedName, "%s is a keyword, and cannot name a variable of kind %v", Quote(name), kind))
		}
		vars[i] = formulae.NewVar(name, kind)
		vars[i].Index = int32(i)
		r.notes.declare(d.Name, vars[i])
	}
	r.Scope = r.Bind(vars)
	for i, v := range vars {
		if last := r.vars[v.Name]; last != v {
			panic(duplicate(declared[last.Index].Name, pos(declared[i].Name)))
		}
	}
	return vars
}

func byName(vars []*formulae.Var) map[string]*formulae.Var {
	named := make(map[string]*formulae.Var, len(vars))
	for _, v := range vars {
		named[v.Name] = v
	}
	return named
}

func names[V any](named map[string]V) []string { return slices.Collect(maps.Keys(named)) }

func unknown(name token, format string, candidates func() []string) *Error {
	err := errorAt(name, UnknownName, format, Quote(name.Value))
	err.Word, err.Candidates = name.Value, candidates
	return err
}

func duplicate(name token, earlier formulae.Pos) *Error {
	err := errorAt(name, Duplicate, "%s is declared twice", Quote(name.Value))
	err.Earlier = earlier
	return err
}
