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
	vars  []*formulae.Var
	index map[string]*formulae.Var // of vars, if they are many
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
	inner := &Scope{globals: s.globals, outer: s, vars: vars, implied: s.implied}
	if len(vars) > 12 {
		inner.index = byName(vars)
	}
	return inner
}

// own returns the last variable of that name that s itself binds, or nil.
func (s *Scope) own(name string) *formulae.Var {
	if s.index != nil {
		return s.index[name]
	}
	for _, v := range slices.Backward(s.vars) {
		if v.Name == name {
			return v
		}
	}
	return nil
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
		if v := s.own(name); v != nil && v.Kind.IsTerm() == isTerm {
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
		for _, v := range s.vars {
			if v.Kind.IsTerm() == isTerm {
				list = append(list, v.Name)
			}
		}
	}
	return list
}

// bind declares variables, and enters their scope.
func (r *resolver) bind(tokens []token, declared []*variable) []*formulae.Var {
	if len(declared) == 0 {
		return nil
	}
	vars := make([]*formulae.Var, len(declared))
	p := piece[variable]{tokens: tokens}
	var kind formulae.Kind
	for i, d := range slices.Backward(declared) {
		name := p.at(&d.Name)
		if letter := p.at(&d.Kind); letter != nil {
			k := strings.Index("NPITF", letter.value)
			if k < 0 || len(letter.value) > 1 {
				panic(errorAt(letter, WrongKind, "%s is not a kind: the kinds are N, P, I, T and F", Quote(letter.value)))
			}
			kind = formulae.Kind(k)
		} else if i == len(declared)-1 {
			panic(errorAt(name, Malformed, "%s needs a kind: one of :N, :P, :I, :T and :F", Quote(name.value)))
		}
		if r.IsRegister(name.value) {
			panic(errorAt(name, ReservedName, "%s is a register, and cannot name a variable", Quote(name.value)))
		}
		if formulae.Reserved(name.value, kind) || isReserve(name.value) {
			panic(errorAt(name, ReservedName, "%s is a keyword, and cannot name a variable of kind %v", Quote(name.value), kind))
		}
		vars[i] = formulae.NewVar(name.value, kind)
		vars[i].Index = int32(i)
		r.notes.Declare(vars[i], name.pos)
	}
	r.Scope = r.Bind(vars)
	for i, v := range vars {
		if last := r.own(v.Name); last != v {
			panic(duplicate(p.at(&declared[last.Index].Name), p.at(&declared[i].Name).pos))
		}
	}
	return vars
}

// declare binds the variables of a declaration, which may be missing.
func (r *resolver) declare(p piece[declaration]) []*formulae.Var {
	if p.tree == nil {
		return nil
	}
	return r.bind(p.tokens, p.tree.Variables)
}

func byName(vars []*formulae.Var) map[string]*formulae.Var {
	named := make(map[string]*formulae.Var, len(vars))
	for _, v := range vars {
		named[v.Name] = v
	}
	return named
}

func names[V any](named map[string]V) []string { return slices.Collect(maps.Keys(named)) }

func unknown(name *token, format string, candidates func() []string) *Error {
	err := errorAt(name, UnknownName, format, Quote(name.value))
	err.Word, err.Candidates = name.value, candidates
	return err
}

func duplicate(name *token, earlier formulae.Pos) *Error {
	err := errorAt(name, Duplicate, "%s is declared twice", Quote(name.value))
	err.Earlier = earlier
	return err
}
