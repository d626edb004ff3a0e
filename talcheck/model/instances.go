package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/x86"
)

// A topic is a family of small judgments. Its texts are lists of formulae with
// ";" between them. In each, W stands for the size of a cell, and a leading
// "bytes:" keeps it to the dialect in which a place is a byte. A leading "at:"
// reads each n[F] as a place from the root, which only the kernel writes.
type topic struct {
	name string
	// The hypotheses are each of lefts, and every bunch of up to three leaves.
	lefts, leaves string
	// The goals are false, each of goals, and the rearrangements of a bunch. If
	// there are no leaves, every hypothesis is a goal too.
	goals string
	// cuts are introduced, and are witnesses. claims are cited, and proved by induction.
	cuts, claims string
	// rules and moves are those to try, or nil for all.
	rules   []derivation.Rule
	moves   []logic.Rule
	length  int  // of a sequence of steps, not counting those that open
	glances bool // whether to try the steps in a glance too
	// plausible takes a hypothesis to hold where no bounded search refutes it.
	plausible bool
	// triples is how many bunches of three leaves are tried for each unit of depth.
	triples int
}

// The names that topics may use.
var (
	atoms     = []*formulae.Var{formulae.NewAtom("a"), formulae.NewAtom("b"), formulae.NewAtom("table")}
	variables = []*formulae.Var{
		formulae.NewVar("x", formulae.KindName), formulae.NewVar("y", formulae.KindName),
		formulae.NewVar("p", formulae.KindPlace), formulae.NewVar("q", formulae.KindPlace),
		formulae.NewVar("i", formulae.KindInteger), formulae.NewVar("j", formulae.KindInteger),
		formulae.NewVar("t", formulae.KindType), formulae.NewVar("f", formulae.KindFormula),
	}
)

// An instance is one hypothesis of a topic, with what may be chosen in a step.
type instance struct {
	topic     *topic
	dialect   *formulae.Dialect
	constants semantics.Memory
	depth     int
	length    int // of a sequence of steps

	vars                []*formulae.Var
	left                *formulae.Formula
	goals, cuts, claims []*formulae.Formula
	integers            []formulae.Term
	facts               []logic.Fact
	witnesses           []formulae.Arg
}

// longerFrom is the depth from which sequences have one more step.
const longerFrom = 10

// kernelJobs returns a job for each hypothesis of each topic, in both dialects.
func kernelJobs(options Options) (jobs []job) {
	for _, d := range []*formulae.Dialect{minikam.Set.Dialect, x86.Set.Dialect} {
		parse := parser(d)
		table := semantics.Path(atoms[2])
		constants := semantics.Join(semantics.Cell(d, table, semantics.Integer(1)), semantics.Cell(d, table.Plus(d.Word), semantics.Integer(300)))
		for i := range topics {
			t := &topics[i]
			lefts, goals, cuts, claims := parse(t.lefts), parse(t.goals), parse(t.cuts), parse(t.claims)
			add := func(left *formulae.Formula, more []*formulae.Formula) {
				in := &instance{topic: t, dialect: d, constants: constants, depth: options.depth(), left: left, vars: freeIn(left, nil), claims: claims}
				in.length = t.length + min(in.depth/longerFrom, 1)
				in.offer(slices.Concat([]*formulae.Formula{formulae.False}, goals, more), cuts)
				jobs = append(jobs, job{t.name, in.try})
			}
			for _, left := range lefts {
				if t.leaves == "" {
					add(left, lefts)
				} else {
					add(left, nil)
				}
			}
			var triples [][]*formulae.Formula
			for _, leaves := range lists(parse(t.leaves), 3, true)[1:] {
				if len(leaves) == 3 {
					triples = append(triples, leaves)
					continue
				}
				for _, left := range bunches(leaves) {
					add(left, rearrangements(leaves))
				}
			}
			// A large prime visits every triple in every shape, in a scattered order.
			const shapes, stride = 5, 1_000_003
			for n := range min(t.triples*options.depth(), shapes*len(triples)) {
				k := n * stride % (shapes * len(triples))
				add(bunches(triples[k/shapes])[k%shapes], rearrangements(triples[k/shapes]))
			}
		}
	}
	return jobs
}

// offer sets the choices that mention only the hypothesis's variables.
func (in *instance) offer(goals, cuts []*formulae.Formula) {
	foreign := func(f *formulae.Formula) bool {
		return f.Mentions(func(v *formulae.Var) bool { return !v.Constant && !slices.Contains(in.vars, v) })
	}
	in.goals, in.cuts = slices.DeleteFunc(goals, foreign), slices.DeleteFunc(slices.Clone(cuts), foreign)
	in.integers = []formulae.Term{formulae.Number(0), formulae.Number(1), formulae.Number(-1), formulae.Number(2 * in.dialect.Word)}
	in.witnesses = []formulae.Arg{atoms[0].Arg(), {Term: formulae.Number(0)}, {Formula: formulae.Int}}
	for _, v := range in.vars {
		if in.witnesses = append(in.witnesses, v.Arg()); v.Kind == formulae.KindInteger {
			in.integers = append(in.integers, v.Term())
		}
	}
	for _, f := range in.cuts {
		if formulae.OpEqual <= f.Op && f.Op <= formulae.OpAligned {
			in.facts = append(in.facts, logic.FactOf(f))
		} else {
			in.witnesses = append(in.witnesses, f.Arg())
		}
	}
}

// bunches returns the ways to join up to three leaves in their order.
func bunches(leaves []*formulae.Formula) []*formulae.Formula {
	star, adjacent := formulae.Star, formulae.Adjacent
	switch len(leaves) {
	case 0, 1:
		return []*formulae.Formula{star(leaves...)}
	case 2:
		return []*formulae.Formula{star(leaves...), adjacent(leaves...)}
	}
	return []*formulae.Formula{
		adjacent(leaves...), adjacent(star(leaves[:2]...), leaves[2]), adjacent(leaves[0], star(leaves[1:]...)),
		star(adjacent(leaves[:2]...), leaves[2]), star(leaves...),
	}
}

// rearrangements returns every bunch of the leaves in any order, those that
// drop the last, and one that copies the first.
func rearrangements(leaves []*formulae.Formula) []*formulae.Formula {
	all := append(bunches(leaves[:len(leaves)-1]), formulae.Star(append(slices.Clip(leaves), leaves[0])...))
	for _, order := range lists(leaves, len(leaves), true) {
		if shapes := bunches(order); len(order) == 3 {
			all = append(all, shapes[:4]...)
		} else if len(order) == len(leaves) {
			all = append(all, shapes...)
		}
	}
	return all
}

// parser returns a function that reads the lists of a topic.
func parser(d *formulae.Dialect) func(string) []*formulae.Formula {
	word := strings.NewReplacer("W", fmt.Sprint(d.Word))
	scope := syntax.NewScope(d)
	var texts []syntax.Text
	for text := range strings.SplitSeq(definitions, ";") {
		texts = append(texts, syntax.Text{Pos: 1, Body: word.Replace(strings.TrimSpace(text))})
	}
	if _, errs := scope.Define(texts); len(errs) > 0 {
		panic(errs[0])
	}
	scope = scope.Bind(slices.Concat(atoms, variables))
	return func(list string) (all []*formulae.Formula) {
		for text := range strings.SplitSeq(list, ";") {
			text, bytes := strings.CutPrefix(strings.TrimSpace(text), "bytes:")
			if text == "" || bytes && d.Word == 1 {
				continue
			}
			text, at := strings.CutPrefix(text, "at:")
			f, err := scope.Formula(syntax.Text{Pos: 1, Body: word.Replace(text)})
			if err != nil {
				panic(fmt.Sprintf("%s: %v", text, err))
			}
			if at {
				f = fromRoot(f)
			}
			all = append(all, f)
		}
		return all
	}
}

func fromRoot(f *formulae.Formula) *formulae.Formula {
	if f.Op == formulae.OpIn {
		return formulae.At(f.Term, f.Body())
	}
	g := *f
	g.Parts = nil
	for _, part := range f.Parts {
		g.Parts = append(g.Parts, fromRoot(part))
	}
	return &g
}
