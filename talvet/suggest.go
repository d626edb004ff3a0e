package talvet

import (
	"context"
	"fmt"
	"go/parser"
	"go/types"
	"slices"
	"strings"
)

// A guess is a condition that might make a function safe.
type guess struct {
	text  string
	holds func(valuation) bool
}

const (
	maxGuesses       = 6      // in one suggestion
	maxSuggestedSize = 30_000 // in labels times instructions; a larger function takes long to prove, and seldom needs only a condition
)

// withCounts returns the translation in which each pointer to a number, and each
// unsafe.Pointer, points at any number of them, or nil if there is no such argument.
func (t *translation) withCounts(requires []string) *translation {
	a, _ := assume(requires)
	before := len(a.conditions)
	params, _ := layOut(t.signature.Params(), "arg", 0)
	for _, l := range params {
		target, least := l.typ, 0
		if pointer, ok := l.typ.(*types.Pointer); ok {
			target, least = pointer.Elem().Underlying(), 1
		}
		basic, ok := target.(*types.Basic)
		if ok && !t.contract.isSealed(l) && (least == 0 && basic.Kind() == types.UnsafePointer || least == 1 && !hasPointers(basic)) && !a.measured["len("+l.name+")"] {
			if condition, err := parser.ParseExpr(fmt.Sprintf("len(%s) >= %d", l.name, least)); err == nil {
				a.add(condition)
			}
		}
	}
	if len(a.conditions) == before {
		return nil
	}
	return translate(t.pkg, t.function, a)
}

// suggest returns a condition under which the checker proves the function, or "".
// Trials choose it: each round adds the guess that best tells the arguments that
// went out of bounds from those that did not.
func (t *translation) suggest(ctx context.Context, requires []string) string {
	if len(t.Blocks)*len(t.sites) > maxSuggestedSize || len(t.integers) > 2*maxRelated {
		return ""
	}
	if counted := t.withCounts(requires); counted != nil {
		t = counted
	}
	trials := t.allGambles(ctx)
	var chosen []guess
	var faulty []trial
	admits := func(guesses []guess, v valuation) bool {
		return !slices.ContainsFunc(guesses, func(g guess) bool { return !g.holds(v) })
	}
	for pool := t.guesses(); slices.ContainsFunc(trials, trial.failed); {
		best, ok := bestGuess(pool, trials)
		if !ok || len(chosen) == maxGuesses {
			return ""
		}
		chosen, faulty = append(chosen, best), append(faulty, slices.DeleteFunc(slices.Clone(trials), func(r trial) bool { return !r.failed() })...)
		trials = t.trials(ctx, func(v valuation) bool { return admits(chosen, v) && t.requirement.admits(v) }, t.random)
	}
	if len(chosen) == 0 || len(trials) < 2 {
		return ""
	}
	var texts []string
	for i := 0; i < len(chosen); {
		others := slices.Delete(slices.Clone(chosen), i, i+1)
		if slices.ContainsFunc(faulty, func(r trial) bool { return admits(others, r.arguments) }) {
			texts, i = append(texts, chosen[i].text), i+1
		} else {
			chosen = others
		}
	}
	// Trials seldom meet what a negative integer leads to.
	for _, extra := range [][]string{nil, t.naturals(texts)} {
		condition := strings.Join(append(extra, texts...), " && ")
		if _, finding := t.pkg.prove(ctx, t.function, append(slices.Clip(requires), condition)); finding == nil {
			return condition
		}
		if t.naturals(texts) == nil {
			break
		}
	}
	return ""
}

// naturals says that the signed arguments which some conditions mention are not negative.
func (t *translation) naturals(conditions []string) (texts []string) {
	for _, n := range t.integers {
		mentions := func(text string) bool {
			return slices.Contains(strings.Fields(strings.ReplaceAll(text, "*", " ")), n.Name)
		}
		if n.values.Min < 0 && !n.unsigned && slices.ContainsFunc(conditions, mentions) {
			texts = append(texts, n.Name+" >= 0")
		}
	}
	return texts
}

// bestGuess returns the guess that rules out most failures for each good run that it costs.
func bestGuess(pool []guess, trials []trial) (best guess, ok bool) {
	var most float64
	for _, g := range pool {
		failures, cost := 0.0, 1.0
		for _, r := range trials {
			if holds := g.holds(r.arguments); !holds && r.failed() {
				failures++
			} else if !holds && r.returned {
				cost += 0.1
			}
		}
		if failures/cost > most {
			best, most = g, failures/cost
		}
	}
	return best, most > 0
}

// maxRelated bounds the integers that guesses speak of.
const maxRelated = 10

// guesses lists the usual conditions, the plainest first.
func (t *translation) guesses() (pool []guess) {
	add := func(holds func(valuation) bool, format string, args ...any) {
		pool = append(pool, guess{fmt.Sprintf(format, args...), holds})
	}
	integers := slices.DeleteFunc(slices.Clone(t.integers), func(n *integer) bool { return n.of != nil && n == n.of.capacity })
	integers = integers[:min(len(integers), maxRelated)]
	for k := int64(1); k <= 128; k *= 2 {
		for _, a := range integers {
			for _, b := range integers {
				switch {
				case a == b || a.of == nil:
				case k == 1:
					add(func(v valuation) bool { return v[a.Var] >= v[b.Var] }, "%s >= %s", a.Name, b.Name)
					add(func(v valuation) bool { return v[a.Var] > v[b.Var] }, "%s > %s", a.Name, b.Name)
				default:
					add(func(v valuation) bool { return v[a.Var] >= k*v[b.Var] }, "%s >= %d*%s", a.Name, k, b.Name)
				}
			}
			if k > 1 {
				add(func(v valuation) bool { return v[a.Var]%k == 0 }, "%s%%%d == 0", a.Name, k)
			}
		}
	}
	for _, k := range lengths {
		for _, a := range integers {
			add(func(v valuation) bool { return v[a.Var] >= k }, "%s >= %d", a.Name, k)
			for _, b := range integers {
				if a != b && a.of != nil && 1 < k && k <= 64 {
					add(func(v valuation) bool { return v[a.Var] >= v[b.Var]+k }, "%s >= %s+%d", a.Name, b.Name, k)
				}
			}
		}
	}
	for _, k := range slices.Backward(lengths[1:]) {
		for _, a := range integers {
			if a.of == nil {
				add(func(v valuation) bool { return v[a.Var] <= k }, "%s <= %d", a.Name, k)
			}
		}
	}
	return pool
}
