package codegen

import (
	"maps"
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/minikam"
)

// leastSwitch is the fewest rules that are chosen among by a search on the tag.
const leastSwitch = 6

// switchable returns how many rules in a row a search on the first subject's tag
// should choose among, or 0.
func switchable(match *ir.Exp, rules []ir.Rule) int {
	if len(match.Args) == 0 || !match.Args[0].Type.Tagged() {
		return 0
	}
	if n := slices.IndexFunc(rules, func(r ir.Rule) bool { return r.Patterns[0].Test != ir.IsVariant }); n >= leastSwitch {
		return n
	}
	return 0
}

// switchOn finds the rules for the first subject's tag by binary search, and runs
// on if none matches. The search has no annotations, so the checker splits the
// subject into its variants once, and follows each along its one path.
func (c *choice) switchOn(rules []ir.Rule) {
	byTag := map[int64][]ir.Rule{}
	for _, rule := range rules {
		tag := rule.Patterns[0].Value
		byTag[tag] = append(byTag[tag], rule)
	}
	subject, t, regions := c.subjects[0], c.Args[0].Type, c.nameAll(c.Args[0].Regions)
	none := c.newLabel("miss")
	if t.Nullable {
		c.load(subject)
		c.Emit(minikam.Bz(none))
	}
	loadTag := func(operand int64) {
		c.load(subject)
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
		if len(byTag) < len(t.Variants) {
			loadTag(tags[0])
			c.Emit(minikam.Eq(), minikam.Bz(none))
		}
		variant := ref(regions[0], c.generator.cells(t, tags[0], regions)...)
		c.knowing(variant, func() { c.place(c.newLabel("variant"), nil) })
		for _, rule := range byTag[tags[0]] {
			if !c.try(rule, variant) {
				return
			}
		}
		c.Emit(minikam.Jmp(none))
	}
	search(slices.Sorted(maps.Keys(byTag)))
	c.place(none, nil)
}
