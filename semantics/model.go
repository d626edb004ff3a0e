package semantics

import (
	"cmp"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A Verdict is an answer that may be Unknown, where a bound keeps it from being
// exact. Verdicts are ordered so that min is "and" and max is "or".
type Verdict uint8

const (
	No Verdict = iota
	Unknown
	Yes
)

func (v Verdict) String() string { return [...]string{"no", "unknown", "yes"}[v] }

func verdict(b bool) Verdict {
	if b {
		return Yes
	}
	return No
}

// Bounds limit searches. A zero field asks for the default.
type Bounds struct {
	// Steps is the budget of one question of satisfaction: 100,000.
	Steps int
	// Depth is how many code types inside one another are unrolled: 2.
	Depth int
	// Size is the greatest size of an enumerated state: 6. The size counts the
	// ways in which a state departs from the plainest: each further cell, each
	// alias, each other value and each later arm of a choice.
	Size int
	// Cells is the most that an enumeration gives to one formula variable or
	// to top, beyond those that formulae name: 3.
	Cells int
	// Tries is the number of candidates after which an enumeration ends: 20,000.
	Tries int
}

// A Model gives formulae their meaning. Only the Dialect must be set. Using a
// Model does not change it.
type Model struct {
	Dialect *formulae.Dialect
	Bounds  Bounds
	// Constants are the cells that no one owns, which [readable(l, n, τ)] describes.
	Constants Memory
	// Store is the store typing, which gives ref its meaning.
	Store StoreTyping
	// Integers are offered to enumerations, beside those that a formula has.
	Integers []int64
	// Program has the annotations of the labels that are not Outside.
	Program *machine.Program
	// Code judges whether a label is safe to jump to from every memory of a
	// precondition. Where it is nil or answers Unknown, the precondition must
	// entail the label's annotation. A return address has none.
	Code func(label Label, precondition Closure) Verdict
}

// Satisfies decides m ⊨ f @ p. It answers Unknown if it needs a variable that
// the valuation lacks.
func (model Model) Satisfies(m Memory, f *formulae.Formula, p Place, valuation Valuation) Verdict {
	s, g := model.search(), Closure{f, valuation}.goal()
	g.at = p
	return s.attempt(func() Verdict { return s.holds(g, m) })
}

// Fits decides whether a machine's memory fits an annotation: whether it
// satisfies it without some cells of dead regions.
func (model Model) Fits(m Memory, annotation Closure) Verdict {
	s := model.search()
	return s.attempt(func() Verdict { return s.fits(annotation.goal(), m) })
}

// FitsWith is Fits for exists vars. F, where accept must pass the witnesses. It
// is shown those that the memory determines, among the variables for terms.
func (model Model) FitsWith(m Memory, vars []*formulae.Var, f Closure, accept func(Valuation) bool) Verdict {
	s := model.search()
	binder := Closure{&formulae.Formula{Op: formulae.OpExists, Vars: vars, Parts: []*formulae.Formula{f.Formula}}, f.Valuation}.goal()
	return s.attempt(func() Verdict {
		return s.anyPart(s.dead(m), func(dropped Memory) Verdict {
			g := binder.open()
			s.question = question{root: binder, memory: m.Without(dropped)}
			return s.match(g, offer{s.memory, true}, func(Memory) Verdict {
				witnesses := Valuation{}
				for b := g.env; b != binder.env; b = b.outer {
					if b.fixed && b.variable.Kind.IsTerm() {
						witnesses[b.variable] = Meaning{Term: valueOf(b.place)}
					}
				}
				return and(s.settle(s.pending), func() Verdict { return verdict(accept(witnesses)) })
			})
		})
	})
}

func (s *search) fits(g goal, m Memory) Verdict {
	return s.anyPart(s.dead(m), func(dropped Memory) Verdict { return s.holds(g, m.Without(dropped)) })
}

// dead returns the dead regions of m, with their cells.
func (s *search) dead(m Memory) (dead Memory) {
	ended := map[Name]bool{}
	for _, status := range m {
		if status.Value.Kind == IsDead && status.Start.Depth() == 1 && status.Start.Atom.Register == 0 {
			ended[status.Start.Name] = true
		}
	}
	for i := 0; i < len(m) && len(ended) > 0; i++ {
		if ended[m[i].Start.prefix(1).Name] && (m[i].Value.Kind == IsDead || m[i].Start.Depth() > 1) {
			dead = append(dead, m[i])
		}
	}
	s.spendMany(len(m) * len(dead) / spansPerStep)
	return dead
}

// A search holds what the questions of one call share.
type search struct {
	Model
	steps, depth int
	unfoldings   map[*formulae.Formula]unfolding
	// trail lists the bindings that have been fixed, so that they can be reopened.
	trail []*binding
	question
}

// A question asks whether a memory satisfies a goal without open variables.
type question struct {
	root    goal
	memory  Memory
	pending []claim
}

func (model Model) search() *search {
	b := model.Bounds
	model.Bounds = Bounds{cmp.Or(b.Steps, 100_000), cmp.Or(b.Depth, 2), cmp.Or(b.Size, 6), cmp.Or(b.Cells, 3), cmp.Or(b.Tries, 20_000)}
	return &search{Model: model, unfoldings: map[*formulae.Formula]unfolding{}}
}

// giveUp is the panic of a search that has run out of steps, or of bits.
type giveUp struct{}

// attempt answers a question with a new budget.
func (s *search) attempt(answer func() Verdict) Verdict {
	s.steps, s.depth, s.trail = s.Bounds.Steps, s.Bounds.Depth, s.trail[:0]
	return s.within(s.steps, answer)
}

// within answers Unknown if a question takes more than some of the steps left.
func (s *search) within(steps int, answer func() Verdict) (v Verdict) {
	outer, kept := s.question, max(0, s.steps-steps)
	s.steps -= kept
	defer func() {
		s.question, s.steps = outer, s.steps+kept
		switch r := recover(); r {
		case nil:
		case giveUp{}, formulae.ErrOverflow:
			v = Unknown
		default:
			panic(r)
		}
	}()
	return answer()
}

func (s *search) spend() { s.spendMany(1) }

func (s *search) spendMany(steps int) {
	if s.steps -= steps; s.steps < 0 {
		panic(giveUp{})
	}
}

// spansPerStep is how many spans can be looked at in the time of one step.
const spansPerStep = 512

// unfold returns the body of the definition that g calls.
func (s *search) unfold(g goal) goal {
	body, ok := s.unfoldings[g.Formula]
	if !ok {
		body.Formula = g.Unfold()
		s.measure(body.Formula, &body.nodes)
		s.unfoldings[g.Formula] = body
	}
	s.spendMany(1 + body.nodes/nodesPerStep)
	if g.Def.Recursive {
		g.unfolded++
	}
	return g.with(body.Formula)
}

// An unfolding is the body of a call. An argument that occurs twice doubles it,
// so its size is paid for at each use.
type unfolding struct {
	*formulae.Formula
	nodes int
}

const nodesPerStep = 32

// measure counts the nodes of f, for as long as the steps that are left could pay for them.
func (s *search) measure(f *formulae.Formula, nodes *int) {
	if *nodes++; *nodes/nodesPerStep > s.steps {
		s.spendMany(*nodes)
	}
	for _, part := range f.Parts {
		s.measure(part, nodes)
	}
}
