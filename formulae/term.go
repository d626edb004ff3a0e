// Package formulae is the syntax tree of the logic: names, places, types and
// formulae, with substitution, equality and printing.
//
// Trees are immutable, so they may be shared between goroutines.
package formulae

import (
	"errors"
	"math"
	"slices"
)

// A Kind says what a variable stands for.
type Kind uint8

const (
	KindName    Kind = iota // N: an atom plus an offset
	KindPlace               // P: a place or an integer
	KindInteger             // I: an unbounded integer
	KindType                // T: a type
	KindFormula             // F: a formula
)

func (k Kind) String() string { return "NPITF"[k : k+1] }

// IsTerm reports whether variables of this kind stand for terms.
func (k Kind) IsTerm() bool { return k <= KindInteger }

// A Var is a variable or a constant atom. Its identity is its address; Name
// only serves printing.
type Var struct {
	Name string
	Kind Kind
	// Constant marks an atom that differs from every other constant atom.
	Constant bool
	// Fresh marks a variable that a rule of the kernel introduced.
	Fresh bool
	// Register is one more than the number of the register that the atom
	// names, or 0.
	Register uint8
	// Index is where the variable's owner, a binder or a context, lists it.
	// It speeds up look-ups, which must still compare addresses.
	Index int32

	base Base
	self [1]Monomial
}

// NewVar returns a variable that differs from all others.
func NewVar(name string, kind Kind) *Var { return new(Var).Init(name, kind) }

// NewAtom returns a constant atom that differs from all others.
func NewAtom(name string) *Var {
	atom := NewVar(name, KindName)
	atom.Constant = true
	return atom
}

// Init makes a variable in storage that the caller provides.
func (v *Var) Init(name string, kind Kind) *Var {
	*v = Var{Name: name, Kind: kind}
	if kind == KindInteger {
		v.self[0] = Monomial{v, 1}
		v.base.Sum = v.self[:]
	} else {
		v.base.Head = v
	}
	return v
}

// Term returns the term that is just v.
func (v *Var) Term() Term { return Term{Base: &v.base} }

// A Term is an integer expression, a name or a place: a base plus a constant.
// The zero Term is the integer 0. Compare terms with [Term.Equal].
type Term struct {
	Base   *Base // nil in an integer constant
	Offset int64
}

// A Base is the part of a term that is not constant: Parent.(Head + Sum).
type Base struct {
	Parent *Term      // the enclosing place; nil unless the term is a path
	Head   *Var       // an atom, or a variable of kind N or P; nil in an integer
	Sum    []Monomial // distinct integer variables, in no particular order
}

// A Monomial is a nonzero multiple of an integer variable.
type Monomial struct {
	Var    *Var
	Factor int64
}

// CommonFactor returns the greatest number that divides every factor of a sum, and at least 1.
func CommonFactor(sum []Monomial) int64 {
	var common int64
	for _, m := range sum {
		for rest := m.Factor; rest != 0; {
			common, rest = rest, common%rest
		}
	}
	return max(common, -common, 1)
}

// Root is the empty path: the place from which whole memories are seen.
var Root = NewAtom("root").Term()

// Number returns the term for an integer constant.
func Number(n int64) Term { return Term{Offset: n} }

// Constant returns the value of an integer constant.
func (t Term) Constant() (n int64, ok bool) { return t.Offset, t.Base == nil }

// Head returns the variable or atom of t's last name, or nil for an integer.
func (t Term) Head() *Var {
	if t.Base == nil {
		return nil
	}
	return t.Base.Head
}

// Sum returns the integer variables that t's last name or number mentions.
func (t Term) Sum() []Monomial {
	if t.Base == nil {
		return nil
	}
	return t.Base.Sum
}

// Variable returns v if t is v plus a constant, and else nil.
func (t Term) Variable() *Var {
	switch b := t.Base; {
	case b == nil || b.Parent != nil:
	case len(b.Sum) == 0:
		return b.Head
	case b.Head == nil && len(b.Sum) == 1 && b.Sum[0].Factor == 1:
		return b.Sum[0].Var
	}
	return nil
}

// Kind returns the narrowest kind of t. A name is also a place directly under
// the root, and kind P takes names and integers too.
func (t Term) Kind() Kind {
	switch {
	case t.Head() == nil:
		return KindInteger
	case t.Base.Parent != nil || t.IsRoot():
		return KindPlace
	}
	return t.Base.Head.Kind
}

// IsPlace reports whether t surely is no integer.
func (t Term) IsPlace() bool { return t.Head() != nil && t.Base.Head.Kind == KindName }

// IsAtom reports whether t is a constant atom, plus a constant at most.
func (t Term) IsAtom() bool {
	b := t.Base
	return b != nil && b.Head != nil && b.Head.Constant && b.Parent == nil && b.Sum == nil
}

// IsRoot reports whether t is the empty path.
func (t Term) IsRoot() bool { return t.Head() == Root.Base.Head }

// Child returns the place t.name.
func (t Term) Child(name Term) Term {
	if t.Base == Root.Base {
		return name
	}
	path := &struct {
		Base
		parent Term
	}{Base{Head: name.Base.Head, Sum: name.Base.Sum}, t}
	path.Parent = &path.parent
	return Term{&path.Base, name.Offset}
}

// Parent returns the place that encloses t: Root, unless t is a path.
func (t Term) Parent() Term {
	if t.Base == nil || t.Base.Parent == nil {
		return Root
	}
	return *t.Base.Parent
}

// Depth returns how many names a place has. An integer counts as one.
func (t Term) Depth() (names int) {
	for ; !t.IsRoot(); t = t.Parent() {
		names++
	}
	return names
}

// Last returns the last name of a path, and any other term unchanged.
func (t Term) Last() Term {
	switch {
	case t.Base == nil || t.Base.Parent == nil:
		return t
	case len(t.Base.Sum) == 0:
		return t.Base.Head.Term().Plus(t.Offset)
	}
	return Term{&Base{Head: t.Base.Head, Sum: t.Base.Sum}, t.Offset}
}

// Displacement returns the integer that t adds to its head.
func (t Term) Displacement() Term {
	switch {
	case t.Head() == nil:
		return t
	case len(t.Base.Sum) == 0:
		return Number(t.Offset)
	}
	return Term{&Base{Sum: t.Base.Sum}, t.Offset}
}

// Plus returns t+n.
func (t Term) Plus(n int64) Term { return Term{t.Base, add(t.Offset, n)} }

// Add returns t+u, for an integer u.
func (t Term) Add(u Term) Term {
	if u.Base == nil {
		return t.Plus(u.Offset)
	}
	return t.AddTimes(1, u)
}

// Sub returns t-u, for an integer u.
func (t Term) Sub(u Term) Term {
	if u.Base == nil {
		return Term{t.Base, subtract(t.Offset, u.Offset)}
	}
	return t.AddTimes(-1, u)
}

// Times returns k*t, for an integer t.
func (t Term) Times(k int64) Term { return Term{}.AddTimes(k, t) }

// DividedBy returns t/k, for an integer t whose every constant k divides.
func (t Term) DividedBy(k int64) Term {
	if k == 1 {
		return t
	}
	quotient := Number(t.Offset / k)
	for _, m := range t.Sum() {
		quotient = quotient.AddTimes(m.Factor/k, m.Var.Term())
	}
	return quotient
}

// AddTimes returns t+k*u, for an integer u.
func (t Term) AddTimes(k int64, u Term) Term { return (*Arena)(nil).AddTimes(t, k, u) }

// AddTimes is [Term.AddTimes], with the new term in the arena.
func (a *Arena) AddTimes(t Term, k int64, u Term) Term {
	offset := add(t.Offset, multiply(k, u.Offset))
	switch {
	case u.Base == nil || k == 0:
		return Term{t.Base, offset}
	case t.Base == nil && k == 1:
		return Term{u.Base, offset}
	case t.Base == u.Base && k == -1:
		return Number(offset)
	}
	return a.copy(t.Base).addTimes(k, u).term(offset)
}

// addTimes adds k times the variables of u, for a nonzero k.
func (b *Base) addTimes(k int64, u Term) *Base {
	for _, m := range u.Sum() {
		i := slices.IndexFunc(b.Sum, func(n Monomial) bool { return n.Var == m.Var })
		if i < 0 {
			b.Sum = append(b.Sum, Monomial{m.Var, multiply(k, m.Factor)})
		} else if b.Sum[i].Factor = add(b.Sum[i].Factor, multiply(k, m.Factor)); b.Sum[i].Factor == 0 {
			b.Sum = slices.Delete(b.Sum, i, i+1)
		}
	}
	return b
}

func (b *Base) term(offset int64) Term {
	switch {
	case len(b.Sum) > 0:
	case b.Head == nil:
		return Number(offset)
	case b.Parent == nil:
		return Term{&b.Head.base, offset}
	default:
		b.Sum = nil
	}
	return Term{b, offset}
}

// Distance returns the integer t-u, if t and u differ only in displacement.
func (t Term) Distance(u Term) (distance Term, ok bool) { return (*Arena)(nil).Distance(t, u) }

// Distance is [Term.Distance], with the new term in the arena.
func (a *Arena) Distance(t, u Term) (distance Term, ok bool) {
	if t.Base == u.Base {
		return Number(subtract(t.Offset, u.Offset)), true
	}
	if t.Head() != u.Head() || !t.Parent().Equal(u.Parent()) {
		return Term{}, false
	}
	offset := subtract(t.Offset, u.Offset)
	switch {
	case len(u.Sum()) > 0 || t.Head() != nil && len(t.Sum()) > 0:
		return a.copy(nil).addTimes(1, t).addTimes(-1, u).term(offset), true
	case t.Head() != nil:
		return Number(offset), true
	}
	return Term{t.Base, offset}, true
}

// Equal reports whether t and u are the same term.
func (t Term) Equal(u Term) bool { return t.Offset == u.Offset && t.SameBase(u) }

// SameBase reports whether t and u differ by a constant at most.
func (t Term) SameBase(u Term) bool { return t.Base == u.Base || t.Base.equal(u.Base) }

func (b *Base) equal(c *Base) bool {
	if b == nil || c == nil || b.Head != c.Head || len(b.Sum) != len(c.Sum) {
		return false
	}
	for _, m := range b.Sum {
		if !slices.Contains(c.Sum, m) {
			return false
		}
	}
	return b.Parent == c.Parent || b.Parent != nil && c.Parent != nil && b.Parent.Equal(*c.Parent)
}

// ErrOverflow is the panic of term arithmetic whose constants pass 64 bits.
// Terms denote unbounded integers, so they must never wrap. Code that computes
// with a user's numbers recovers it and reports a limit.
var ErrOverflow = errors.New("a constant does not fit in 64 bits")

func add(a, b int64) int64 {
	sum := a + b
	if (sum > a) != (b > 0) {
		panic(ErrOverflow)
	}
	return sum
}

func subtract(a, b int64) int64 {
	difference := a - b
	if (difference < a) != (b > 0) {
		panic(ErrOverflow)
	}
	return difference
}

func multiply(a, b int64) int64 {
	if a == 1 || a == 0 {
		return a * b
	}
	if a == -1 && b == math.MinInt64 || a*b/a != b {
		panic(ErrOverflow)
	}
	return a * b
}
