package logic

import "github.com/talcheck/tal/formulae"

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
