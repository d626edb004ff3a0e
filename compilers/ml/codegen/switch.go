package codegen

import (
	"maps"
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/minikam"
)

// leastSwitch is the fewest rules that share one test of a subject's variant.
const leastSwitch = 6

// switchable returns a subject whose variant each of the first n rules tests. If
// there are too few such rules, n is 0.
func switchable(rules []ir.Rule) (column, n int) {
	for column := range rules[0].Patterns {
		for n = 0; n < len(rules) && rules[n].Patterns[column].Test == ir.IsVariant; n++ {
		}
		if n >= leastSwitch {
			return column, n
		}
	}
	return 0, 0
}

// switchOn finds the rules for a subject's variant by binary search, and runs on
// if none matches. The search has no annotations, so the checker splits the
// subject into its variants once, and follows each along its one path.
func (c *choice) switchOn(subjects []subject, column int, rules []ir.Rule) {
	whole, byTag := subjects[column], map[int64][]ir.Rule{}
	for _, rule := range rules {
		p := rule.Patterns[column]
		c.bind(p, whole)
		byTag[p.Value] = append(byTag[p.Value], rule)
	}
	depth, none := c.depth(), c.newLabel("miss")
	whole = c.testable(whole)
	cells := c.cells
	if whole.Nullable {
		c.load(whole.slot)
		c.Emit(minikam.Bz(none))
	}
	loadTag := func(operand int64) {
		c.load(whole.slot)
		c.Emit(minikam.Select(0), minikam.Immed2(operand))
	}
	var search func(tags []int64)
	search = func(tags []int64) {
		if half := len(tags) / 2; half > 0 {
			upper := c.newLabel("upper")
			loadTag(tags[half])
			c.Emit(minikam.Lt(), minikam.Bz(upper))
			search(tags[:half])
			c.Place(upper)
			search(tags[half:])
			return
		}
		if len(byTag) < len(whole.Variants) {
			loadTag(tags[0])
			c.Emit(minikam.Eq(), minikam.Bz(none))
		}
		if c.tryAll(c.open(whole, subjects, column, byTag[tags[0]])) {
			c.popTo(slot(len(cells)))
			c.Emit(minikam.Jmp(none))
		}
		c.cells = cells
	}
	search(slices.Sorted(maps.Keys(byTag)))
	c.place(none, nil)
	c.popTo(depth)
}

// open replaces a subject by those of its fields that some rule needs. All the
// rules are for the variant that it has.
func (c *choice) open(whole subject, subjects []subject, column int, rules []ir.Rule) ([]subject, []ir.Rule) {
	variant, opened := rules[0].Patterns[column].Value, make([]ir.Rule, len(rules))
	var fields []subject
	for i := range whole.Variants[variant] {
		if slices.ContainsFunc(rules, func(r ir.Rule) bool { return r.Patterns[column].Fields[i].Matters() }) {
			c.load(whole.slot)
			fields = append(fields, c.pushField(whole, variant, i))
			for j, rule := range rules {
				opened[j].Patterns = append(opened[j].Patterns, rule.Patterns[column].Fields[i])
			}
		}
	}
	for j, rule := range rules {
		opened[j] = ir.Rule{Patterns: slices.Concat(opened[j].Patterns, rule.Patterns[:column], rule.Patterns[column+1:]), Body: rule.Body}
	}
	return slices.Concat(fields, subjects[:column], subjects[column+1:]), opened
}
