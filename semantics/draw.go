package semantics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// String draws m with a line for each span: registers first, then the other
// places in order. A place that is a value is written with &.
//
//	sp             &stack.l
//	..stack.(l-1)  junk, endless
//	stack.l        7
func (m Memory) String() string {
	if len(m) == 0 {
		return "(empty)\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, s := range m.Sorted() {
		fmt.Fprintf(table, "%s\t%s\n", s.places(), s.contents())
	}
	table.Flush()
	return text.String()
}

// Sorted returns m with its spans in the order in which they are drawn.
func (m Memory) Sorted() Memory {
	return slices.SortedStableFunc(slices.Values(m), func(s, t Span) int {
		a, b := fork(s.Start, t.Start)
		return cmp.Or(
			cmp.Compare(a.Atom.Register-1, b.Atom.Register-1), // other atoms wrap round to come last
			cmp.Compare(a.Atom.Name, b.Atom.Name),
			cmp.Compare(a.Offset, b.Offset),
			cmp.Compare(s.Start.Depth(), t.Start.Depth()))
	})
}

func (s Span) places() string {
	switch {
	case s.Start.Offset == NoStart && s.End == NoEnd:
		return ".." + s.Start.withOffset(0).String() + ".."
	case s.Start.Offset == NoStart:
		return ".." + s.last().String()
	case s.End == NoEnd:
		return s.Start.String() + ".."
	case s.size() == 1, s.size() == 8 && s.Start.Atom.Register != 0:
		return s.Start.String()
	}
	return s.Start.String() + ".." + s.last().String()
}

func (s Span) contents() string {
	switch {
	case s.endless():
		return "junk, endless"
	case s.Byte == 0 || s.size() == 8:
		return s.Value.String()
	case s.Value.Kind == IsInteger:
		v, _ := Memory{s}.Read(s.Start, s.size())
		return v.String()
	}
	return "part of " + s.Value.String()
}
