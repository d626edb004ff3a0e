package build

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/talcheck/diag"
)

// An importer copies formulae and the definitions that they use, checking their
// shapes and kinds and filling in registers. It fails by panicking with a refusal.
type importer struct {
	dialect *formulae.Dialect
	filler  *formulae.Filler
	atoms   map[*formulae.Var]bool
	copies  map[*formulae.Formula]imported
	defCopy map[*formulae.Def]*formulae.Def
	defs    []*formulae.Def

	unread []*formulae.Def // originals whose bodies are yet to be copied
	later  []func()        // the work that needs the bodies and kinds of all definitions
	depth  int
}

// An imported formula comes with its size.
type imported struct {
	*formulae.Formula
	size int // of the tree, however much of it is shared
}

// A scope pairs the variables that the caller knows with the program's own.
// The checker needs each variable's Index to fit its binder, so all are renamed.
type scope struct{ given, own []*formulae.Var }

func (s scope) and(t scope) scope {
	return scope{slices.Concat(t.given, s.given), slices.Concat(t.own, s.own)}
}

// rename returns f with the program's variables. The scope must bind all that it mentions.
func (s scope) rename(f *formulae.Formula) *formulae.Formula {
	given, own := formulae.PositionsOf(s.given), formulae.PositionsOf(s.own)
	return f.Apply(func(v *formulae.Var) (formulae.Arg, bool) {
		if i := given.Of(v); i >= 0 && s.own[i] != v {
			return s.own[i].Arg(), true
		} else if i < 0 && own.Of(v) < 0 {
			panic(refusal{diag.UnknownName, fmt.Sprintf("the variable %q is not bound here", v.Name)})
		}
		return formulae.Arg{}, false
	})
}

type refusal struct {
	code    diag.Code
	message string
}

func need(ok bool, code diag.Code, message string) {
	if !ok {
		panic(refusal{code, message})
	}
}

func newImporter(d *formulae.Dialect) importer {
	m := importer{dialect: d, filler: formulae.NewFiller(d), atoms: map[*formulae.Var]bool{}}
	for _, atom := range slices.Concat(d.Registers, d.Atoms) {
		m.atoms[atom] = true
	}
	m.forget()
	return m
}

// forget drops all copies, since a refusal may have left some half made.
func (m *importer) forget() {
	m.copies, m.defCopy = map[*formulae.Formula]imported{}, map[*formulae.Def]*formulae.Def{}
	m.defs, m.unread, m.later, m.depth = nil, nil, nil, 0
	for _, def := range m.dialect.Defs {
		m.defCopy[def] = def
	}
}

// attempt does some work, and notes its refusal.
func (b *Builder) attempt(work func()) {
	defer func() {
		failure := recover()
		if failure == formulae.ErrOverflow {
			failure = refusal{diag.TooLarge, formulae.ErrOverflow.Error()}
		}
		if r, refused := failure.(refusal); refused {
			b.fail(r.code, "%s", r.message)
			b.forget()
		} else if failure != nil {
			panic(failure)
		}
	}()
	work()
}

// formula returns the program's own copy of f, or nil if f is faulty.
func (b *Builder) formula(f *formulae.Formula, s scope) (own *formulae.Formula) {
	b.attempt(func() { own = s.rename(b.complete(b.copy(f, false))) })
	return own
}

func (m *importer) witness(w Witness, s scope) formulae.Arg {
	part := w.Arg.Formula
	if part == nil {
		part = formulae.Operand(w.Arg.Term)
	}
	return s.rename(m.complete(m.argument(part, w.Var.Kind))).Arg()
}

// adopt lets a formula of the program's own be given back, and keep its identity.
func (m *importer) adopt(f *formulae.Formula) { m.copies[f] = imported{Formula: f} }

// complete copies the definitions that f has brought in, and does what was left for later.
func (m *importer) complete(f imported) *formulae.Formula {
	own, first := m.later, len(m.defs)
	laterOf := map[*formulae.Def][]func(){}
	for ; len(m.unread) > 0; m.unread = m.unread[1:] {
		original, def := m.unread[0], m.defCopy[m.unread[0]]
		m.later = nil
		body := m.copy(original.Body, false)
		def.Body, laterOf[def], m.defs = body.Formula, m.later, append(m.defs, def)
	}
	if fresh := m.defs[first:]; len(fresh) > 0 {
		fresh = syntax.Settle(fresh)
		m.filler.Learn(fresh...)
		for _, def := range fresh {
			run(laterOf[def])
			whole := scope{}.rename(formulae.Forall(def.Params, def.Body))
			if def.Body = whole; len(def.Params) > 0 {
				def.Params, def.Body = whole.Vars, whole.Body()
			}
		}
	}
	run(own)
	m.later = nil
	return f.Formula
}

func run(work []func()) {
	for _, w := range work {
		w()
	}
}

// def returns the copy of a definition, whose body may come later.
func (m *importer) def(original *formulae.Def) *formulae.Def {
	need(original != nil && original.Body != nil, diag.UnknownName, "a definition needs its body before the builder meets it")
	if m.defCopy[original] == nil {
		checkBinder(original.Params)
		m.defCopy[original] = &formulae.Def{Name: original.Name, Params: slices.Clone(original.Params), Body: formulae.Any, Kind: formulae.KindType}
		m.unread = append(m.unread, original)
	}
	return m.defCopy[original]
}

func checkBinder(vars []*formulae.Var) {
	seen := make(map[*formulae.Var]bool, len(vars))
	for _, v := range vars {
		need(isMade(v) && !v.Constant, diag.WrongKind, "a binder takes variables from formulae.NewVar")
		need(!seen[v], diag.Duplicate, "a binder lists a variable twice")
		seen[v] = true
	}
}

// isMade reports whether v is as formulae.NewVar or NewAtom made it.
func isMade(v *formulae.Var) bool {
	if v == nil || v.Kind > formulae.KindFormula || v.Fresh || v.Index < 0 || v.Register != 0 && !v.Constant {
		return false
	}
	if sum := v.Term().Sum(); v.Kind == formulae.KindInteger {
		return len(sum) == 1 && sum[0].Var == v
	}
	return v.Term().Head() == v
}

// copy imports a formula. It may be a run only directly inside a container.
func (m *importer) copy(f *formulae.Formula, contained bool) imported {
	need(f != nil && f.Op < formulae.OpTerm, diag.WrongKind, "a formula is needed, but this is nil or a term")
	need(contained || f.Op < formulae.OpBelow || f.Op > formulae.OpArray, diag.WrongKind, "a run needs a container that says where it starts")
	known, ok := m.copies[f]
	if !ok {
		m.depth++
		need(m.depth <= syntax.MaxDepth, diag.TooDeep, "a formula is nested too deeply, or contains itself")
		known = m.node(f)
		need(known.size <= syntax.MaxTokens, diag.TooLarge, "a formula is too large")
		m.copies[f] = known
		m.depth--
	}
	return known
}

// argument imports what stands for a variable of the kind.
func (m *importer) argument(f *formulae.Formula, kind formulae.Kind) imported {
	if kind.IsTerm() {
		need(f != nil && f.Op == formulae.OpTerm, diag.WrongKind, "a term is needed, but this is a formula")
		m.term(f.Term, kind)
		return imported{Formula: formulae.Operand(f.Term)}
	}
	g := m.copy(f, false)
	if kind == formulae.KindType {
		m.later = append(m.later, func() { need(g.IsType(), diag.WrongKind, "a type is needed, but this is a formula or a narrow cell") })
	}
	return g
}

// term checks that t may stand for a variable of the kind.
func (m *importer) term(t formulae.Term, kind formulae.Kind) {
	for step, depth := &t, 0; step != nil && step.Base != nil; step, depth = step.Base.Parent, depth+1 {
		head, sum, parent := step.Base.Head, step.Base.Sum, step.Base.Parent
		need(depth < syntax.MaxDepth && len(sum) <= syntax.MaxMonomials, diag.TooLarge, "a term is too large")
		for i, n := range sum {
			repeated := slices.ContainsFunc(sum[:i], func(earlier formulae.Monomial) bool { return earlier.Var == n.Var })
			need(isMade(n.Var) && n.Var.Kind == formulae.KindInteger && n.Factor != 0 && !repeated, diag.WrongKind, "a sum takes distinct integer variables")
		}
		if head == nil {
			need(depth == 0 && parent == nil && len(sum) > 0, diag.WrongKind, "a path is made of names")
			break
		}
		need(isMade(head) && (head.Kind == formulae.KindName || head.Kind == formulae.KindPlace && parent == nil) && (parent == nil || parent.Base != nil),
			diag.WrongKind, "a path is made of names, after one place at most")
		need(!head.Constant || m.atoms[head], diag.UnknownName, "an atom is neither the machine's nor this program's static data")
	}
	if !(formulae.Arg{Term: t}).HasKind(kind) {
		panic(refusal{diag.WrongKind, fmt.Sprintf("%q is not of kind %v", t, kind)})
	}
}
