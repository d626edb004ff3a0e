// Package syntax reads formulae and declarations: it parses them, resolves
// their names and checks their kinds. Its errors are all of type *[Error].
//
// A text is cut into tokens, which are nested by their brackets. The rules of
// grammar.go read those in short pieces, and the resolver gives them meaning.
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
	return resolve(scope, Text{Pos: 1, Body: text}, func(r *resolver, c *cursor) formulae.Sequent {
		var drafts []*draft
		for c.at(defKeyword) {
			drafts = append(drafts, scope.draft(c))
		}
		context, left, right := c.sequent()
		if _, errs := scope.define(drafts); len(errs) > 0 {
			panic(errs[0])
		}
		return r.sequent(context, left, right)
	})
}

// Formula reads a formula.
func (s *Scope) Formula(text Text) (*formulae.Formula, error) {
	return resolve(s, text, func(r *resolver, c *cursor) *formulae.Formula { return r.formula(c.last()) })
}

// CodeType reads "forall x:K. { F }" or "{ F }", and fills in its registers.
func (s *Scope) CodeType(text Text) (*formulae.Formula, error) {
	return resolve(s, text, func(r *resolver, c *cursor) *formulae.Formula { return r.code(codeTypes.whole(c)) })
}

// A Lemma is "lemma Name: Sequent".
type Lemma struct {
	Name    string
	Pos     formulae.Pos
	Sequent formulae.Sequent
}

// Lemma reads a lemma.
func (s *Scope) Lemma(text Text) (Lemma, error) {
	return resolve(s, text, func(r *resolver, c *cursor) Lemma {
		head := lemmas.read(c)
		name := head.at(&head.tree.Name)
		return Lemma{name.value, name.pos, r.sequent(c.sequent())}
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
	return resolve(s, text, func(r *resolver, c *cursor) Signature {
		header := signatures.whole(c)
		vars := r.bind(header.tokens, header.tree.Variables)
		var requires, ensures []*formulae.Formula
		var stack []expression
		for _, clause := range header.tree.Clauses {
			switch body := r.within(header.at(&clause.Body)); header.at(&clause.Keyword).class {
			case requiresWord:
				requires = append(requires, r.formula(body))
			case ensuresWord:
				ensures = append(ensures, r.formula(body))
			case stackWord:
				stack = append(stack, body)
			}
		}
		return Signature{vars, formulae.Star(requires...), formulae.Star(ensures...), r.stackSize(stack)}
	})
}

func (r *resolver) stackSize(clauses []expression) *formulae.Term {
	if clauses == nil {
		return nil
	}
	var size formulae.Term
	for _, clause := range clauses {
		size = r.add(clause.start(), size, r.termOfKind(clause, formulae.KindInteger))
	}
	size.Times(-1) // so that an overflow is found here
	return &size
}

// A Witness says what a variable stands for.
type Witness struct {
	Var *formulae.Var
	Arg formulae.Arg
}

// Witnesses reads "with x = ..., y = ..." for some of the variables that target
// binds last. Of two with one name, the later is meant.
func (s *Scope) Witnesses(text Text, target *Scope) ([]Witness, error) {
	return resolve(s, text, func(r *resolver, c *cursor) (list []Witness) {
		given := map[string]formulae.Pos{}
		c.expect("with")
		for more := true; more; more = c.skip(comma) {
			w := witnesses.read(c)
			name := w.at(&w.tree.Name)
			v := target.own(name.value)
			if v == nil {
				panic(unknown(name, "the target has no variable %s", func() []string { return names(byName(target.vars)) }))
			}
			if earlier, ok := given[v.Name]; ok {
				panic(duplicate(name, earlier))
			}
			given[v.Name] = name.pos
			r.notes.note(name, Unnoted, v, nil)
			list = append(list, Witness{v, r.argument(c.expression(), v.Kind)})
		}
		c.close()
		return list
	})
}

// Share reads "REG [τ1, ...]", and returns it as ref(REG, τ1, ...).
func (s *Scope) Share(text Text) (*formulae.Formula, error) {
	return resolve(s, text, func(r *resolver, c *cursor) *formulae.Formula {
		p := sharings.whole(c)
		name := p.at(&p.tree.Register)
		register := s.registers[strings.ToLower(name.value)]
		if register == nil {
			panic(unknown(name, "%s is not a whole register", func() []string { return names(s.registers) }))
		}
		return r.ref(register.Term(), r.list(p.at(&p.tree.Fields)))
	})
}

func (r *resolver) sequent(context piece[declaration], left, right expression) formulae.Sequent {
	s := formulae.Sequent{Vars: r.declare(context), Left: formulae.Emp}
	if left != nil {
		s.Left = r.formula(left)
	}
	s.Right = r.formula(right)
	return s
}
