// Package semantics says what formulae mean: it defines memories, and when a
// memory satisfies a formula. It reads the definitions directly and shares no
// reasoning with the prover, which it exists to judge.
package semantics

import (
	"fmt"
	"math"

	"github.com/talcheck/tal/formulae"
)

// An Atom is opaque, and equal only to itself. The constants of a formula are
// atoms as they stand; [formulae.NewAtom] makes a fresh one.
type Atom = *formulae.Var

// A Name is an atom plus an offset.
type Name struct {
	Atom   Atom
	Offset int64
}

// A Place is a path of names. The zero Place is the root. Compare places with
// [Place.Equal].
type Place struct {
	parent *Place // nil directly under the root
	Name
}

// Path returns the place that the atoms lead to from the root.
func Path(atoms ...Atom) (p Place) {
	for _, atom := range atoms {
		p = p.Child(Name{Atom: atom})
	}
	return p
}

// IsRoot reports whether p is the empty path.
func (p Place) IsRoot() bool { return p.Atom == nil }

// Child returns p.name.
func (p Place) Child(name Name) Place {
	if p.IsRoot() {
		return Place{Name: name}
	}
	parent := p
	return Place{&parent, name}
}

// Parent returns the place that directly encloses p.
func (p Place) Parent() Place {
	if p.parent == nil {
		return Place{}
	}
	return *p.parent
}

// Plus returns p with its last name offset by n.
func (p Place) Plus(n int64) Place { return p.withOffset(p.Offset + n) }

func (p Place) withOffset(offset int64) Place {
	p.Offset = offset
	return p
}

// Equal reports whether p and q are the same path.
func (p Place) Equal(q Place) bool { return p.Offset == q.Offset && p.inLine(q) }

// inLine reports whether p and q differ at most in their last offset.
func (p Place) inLine(q Place) bool {
	return p.Atom == q.Atom &&
		(p.parent == q.parent || p.parent != nil && q.parent != nil && p.parent.Equal(*q.parent))
}

// Depth returns the number of names in p.
func (p Place) Depth() (depth int) {
	for ; !p.IsRoot(); p = p.Parent() {
		depth++
	}
	return depth
}

// prefix returns the place that p's first names lead to: all of p, if it has
// no more than depth of them.
func (p Place) prefix(depth int) Place {
	for n := p.Depth(); n > depth; n-- {
		p = p.Parent()
	}
	return p
}

// Inside reports whether q is a proper prefix of p.
func (p Place) Inside(q Place) bool {
	depth := q.Depth()
	return p.Depth() > depth && p.prefix(depth).Equal(q)
}

// fork returns the first names at which p and q differ. If one path is a
// prefix of the other, it returns two equal names.
func fork(p, q Place) (Name, Name) {
	p, q = p.prefix(q.Depth()), q.prefix(p.Depth())
	for !p.Parent().Equal(q.Parent()) {
		p, q = p.Parent(), q.Parent()
	}
	return p.Name, q.Name
}

// Precedes reports whether, at the first name where p and q differ, the atom
// is the same and p's offset is smaller.
func (p Place) Precedes(q Place) bool {
	a, b := fork(p, q)
	return a.Atom == b.Atom && a.Offset < b.Offset
}

// NextTo reports whether p precedes q by an offset of one.
func (p Place) NextTo(q Place) bool {
	a, b := fork(p, q)
	return a.Atom == b.Atom && a.Offset != math.MaxInt64 && a.Offset+1 == b.Offset
}

func (n Name) String() string {
	if n.Offset == 0 {
		return n.Atom.Name
	}
	return fmt.Sprintf("%s%+d", n.Atom.Name, n.Offset)
}

func (p Place) String() string {
	switch {
	case p.IsRoot():
		return "the root"
	case p.parent == nil:
		return p.Name.String()
	}
	return p.path()
}

func (p Place) path() string {
	name := p.Name.String()
	if p.Offset != 0 {
		name = "(" + name + ")"
	}
	if p.parent == nil {
		return name
	}
	return p.parent.path() + "." + name
}
