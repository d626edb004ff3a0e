// Package syntax reads formulae and declarations: it parses them, resolves
// their names and checks their kinds. Its errors are all of type *[Error].
package syntax

import (
	"strings"

	"github.com/talcheck/tal/formulae"
)

// A Text is a stretch of a source.
type Text struct {
	Pos  formulae.Pos // of the first byte
	Body string
	// Pinned gives all of the text that one position, because it is from another file.
	Pinned bool
}

// ParseFormula reads a formula, in which vars may occur. Other undeclared
// names are constant atoms.
func ParseFormula(dialect *formulae.Dialect, text string, vars ...*formulae.Var) (*formulae.Formula, error) {
	return newOpenScope(dialect).Bind(vars).Formula(Text{Pos: 1, Body: text})
}

// ParseSequent reads any definitions and then a sequent. Undeclared names are
// constant atoms.
func ParseSequent(dialect *formulae.Dialect, text string) (formulae.Sequent, error) {
	scope := newOpenScope(dialect)
	return resolve(scope, Text{Pos: 1, Body: text}, func(r *resolver, tree *problem) formulae.Sequent {
		if _, errs := scope.define(tree.Definitions); len(errs) > 0 {
			panic(errs[0])
		}
		return r.sequent(tree.Sequent)
	})
}

// Formula reads a formula.
func (s *Scope) Formula(text Text) (*formulae.Formula, error) {
	return resolve(s, text, (*resolver).formula)
}

// CodeType reads "forall x:K. { F }" or "{ F }", and fills in its registers.
func (s *Scope) CodeType(text Text) (*formulae.Formula, error) {
	return resolve(s, text, func(r *resolver, tree *codeType) *formulae.Formula {
		f := r.code(tree)
		f.Pos = text.Pos
		return f
	})
}

// A Lemma is "lemma Name: Sequent".
type Lemma struct {
	Name    string
	Pos     formulae.Pos
	Sequent formulae.Sequent
}

// Lemma reads a lemma.
func (s *Scope) Lemma(text Text) (Lemma, error) {
	return resolve(s, text, func(r *resolver, tree *lemma) Lemma {
		return Lemma{tree.Name.Value, pos(tree.Name), r.sequent(tree.Sequent)}
	})
}

// A Signature is "forall Vars. requires { Requires } ensures { Ensures }". No
// register is filled in, and a missing clause is emp.
type Signature struct {
	Vars              []*formulae.Var
	Requires, Ensures *formulae.Formula
	Stack             *formulae.Term // the sum of any clauses "stack { n }"
}

// Signature reads what follows the name of a proc.
func (s *Scope) Signature(text Text) (Signature, error) {
	return resolve(s, text, func(r *resolver, tree *signature) Signature {
		vars := r.bind(tree.Variables)
		return Signature{vars, formulae.Star(r.formulae(tree.Requires)...), formulae.Star(r.formulae(tree.Ensures)...), r.stackSize(tree.Stack)}
	})
}

func (r *resolver) stackSize(clauses []*expression) *formulae.Term {
	if clauses == nil {
		return nil
	}
	var size formulae.Term
	for _, clause := range clauses {
		size = size.Add(r.termOfKind(clause, formulae.KindInteger))
	}
	size.Times(-1) // so that an overflow is found here
	return &size
}

// A Witness says what a variable stands for.
type Witness struct {
	Var *formulae.Var
	Arg formulae.Arg
}

// Witnesses reads "with x = ..., y = ..." for some of vars. Of two variables
// with one name, the later is meant.
func (s *Scope) Witnesses(text Text, vars []*formulae.Var) ([]Witness, error) {
	return resolve(s, text, func(r *resolver, tree *witnesses) (list []Witness) {
		target, given := byName(vars), map[string]formulae.Pos{}
		for _, w := range tree.List {
			v := target[w.Name.Value]
			if v == nil {
				panic(unknown(w.Name, "the target has no variable %s", func() []string { return names(target) }))
			}
			if earlier, ok := given[v.Name]; ok {
				panic(duplicate(w.Name, earlier))
			}
			given[v.Name] = pos(w.Name)
			r.notes.note(w.Name, Unnoted, v, nil)
			list = append(list, Witness{v, r.argument(w.Value, v.Kind)})
		}
		return list
	})
}

// Share reads "REG [τ1, ...]", and returns it as ref(REG, τ1, ...).
func (s *Scope) Share(text Text) (*formulae.Formula, error) {
	return resolve(s, text, func(r *resolver, tree *sharing) *formulae.Formula {
		register := s.registers[strings.ToLower(tree.Register.Value)]
		if register == nil {
			panic(unknown(tree.Register, "%s is not a whole register", func() []string { return names(s.registers) }))
		}
		return r.ref(register.Term(), tree.Fields)
	})
}

// resolve parses text as the production P, and builds its meaning.
func resolve[P, R any](s *Scope, text Text, build func(*resolver, *P) R) (R, error) {
	var result R
	r := &resolver{Scope: s}
	if err := r.try(func() { result = build(r, parse[P](text)); r.finish() }); err != nil {
		return *new(R), err
	}
	return result, nil
}

// A resolver turns one parse tree into formulae. It fails by panicking with an *Error.
type resolver struct {
	*Scope
	at token // the latest term, to blame for an overflow
	// quotients are those of the fact that is being read. It is nil outside one.
	quotients *[]quotient
	// later is the work that needs the bodies and kinds of all definitions.
	later []func()
}

func (r *resolver) try(work func()) (err *Error) {
	defer func() {
		failure := recover()
		if failure == formulae.ErrOverflow {
			failure = errorAt(r.at, TooLarge, "%v", formulae.ErrOverflow)
		}
		if err, _ = failure.(*Error); err == nil && failure != nil {
			panic(failure)
		}
	}()
	work()
	return nil
}

func (r *resolver) finish() {
	for _, work := range r.later {
		work()
	}
}

func (r *resolver) sequent(tree *sequent) formulae.Sequent {
	s := formulae.Sequent{Vars: r.bind(tree.Variables), Left: formulae.Emp}
	if tree.Left != nil {
		s.Left = r.formula(tree.Left)
	}
	s.Right = r.formula(tree.Right)
	return s
}
