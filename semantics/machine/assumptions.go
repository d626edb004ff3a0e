package machine

import (
	"slices"
	"strings"
)

// Assumptions lists, in words, what a proof of the program's safety takes on trust.
func (p *Program) Assumptions() (all []string) {
	names := map[Linkage][]string{}
	for i := range p.Blocks {
		if b := &p.Blocks[i]; !b.Defined() {
			names[b.Linkage] = append(names[b.Linkage], b.Name)
		}
	}
	list := func(linkage Linkage, keyword string) {
		if names[linkage] != nil {
			all = append(all, keyword+" "+strings.Join(slices.Compact(slices.Sorted(slices.Values(names[linkage]))), ", "))
		}
	}
	list(Imported, "extern")
	list(Foreign, "foreign")
	if p.FiniteStacks {
		all = append(all, "that signal handlers have their own stack")
	}
	return all
}
