package logic

import (
	"iter"
	"slices"

	"github.com/talcheck/tal/formulae"
)

// A factIndex finds a fact by how it is written. Other questions look at only so
// many facts, which would lose some of a long annotation's own.
type factIndex struct {
	first map[factKey]int // in facts, if it still is one of them
	count int             // how many have been filed
}

type factKey struct {
	op     formulae.Op
	a, b   *formulae.Var
	ak, bk int64
}

func keyOf(f Fact) factKey { return factKey{f.Op, leading(f.A), leading(f.B), f.A.Offset, f.B.Offset} }

func leading(t formulae.Term) *formulae.Var {
	if t.Head() == nil && t.Base != nil {
		return t.Base.Sum[0].Var
	}
	return t.Head()
}

// recalls reports whether a fact is the first of Θ that is written like it.
func (c *Context) recalls(f Fact) bool {
	index := &c.filed
	if index.first == nil {
		index.first = map[factKey]int{}
	}
	find := func(k factKey) (int, bool) {
		i, ok := index.first[k]
		return i, ok && i < index.count && keyOf(c.facts[i]) == k
	}
	for ; index.count < len(c.facts); index.count++ {
		k := keyOf(c.facts[index.count])
		if _, known := find(k); !known {
			index.first[k] = index.count
		}
	}
	i, ok := find(keyOf(f))
	return ok && c.implies(c.facts[i], f)
}

// A tableIndex lists the statements [readable(l, ...)] by l's atom, or under nil if that is a variable.
type tableIndex struct {
	byAtom map[*formulae.Var][]int // some of which may have been undone
	count  int                     // how many statements have been filed
}

// Tables yields the statements [readable(...)] that may be about the cells at a place, with their numbers.
func (c *Context) Tables(place formulae.Term) iter.Seq2[int, *formulae.Formula] {
	index, head := &c.tables, c.Normal(place).Head()
	if index.byAtom == nil && len(c.stated) > 0 {
		index.byAtom = map[*formulae.Var][]int{}
	}
	for ; index.count < len(c.stated); index.count++ {
		if f := c.stated[index.count].Formula; f.Op == formulae.OpReadable {
			atom := f.Term.Head()
			if atom != nil && !atom.Constant {
				atom = nil
			}
			earlier, _ := slices.BinarySearch(index.byAtom[atom], index.count)
			index.byAtom[atom] = append(index.byAtom[atom][:earlier], index.count)
		}
	}
	return func(yield func(int, *formulae.Formula) bool) {
		for _, numbers := range [...][]int{index.byAtom[nil], index.byAtom[head]} {
			c.Spend(len(numbers) / 8)
			for _, i := range numbers {
				if i < len(c.stated) && c.stated[i].Formula.Op == formulae.OpReadable && c.Normal(c.stated[i].Formula.Term).Head() == head && !yield(i, c.stated[i].Formula) {
					return
				}
			}
		}
	}
}
