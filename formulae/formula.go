package formulae

import "slices"

// A Pos is a position in a source: one more than a byte offset, or 0 for none.
type Pos int32

// An Op is a formula's outermost connective.
type Op uint8

// The comments give the written form in terms of a Formula's fields.
const (
	OpEmp      Op = iota // emp
	OpTop                // top
	OpFalse              // false
	OpStar               // Parts[0] * Parts[1] * ...
	OpAdjacent           // Parts[0] :: Parts[1] :: ...
	OpWith               // Parts[0] & Parts[1] & ...
	OpChoice             // Parts[0] | Parts[1] | ...
	OpWand               // Parts[0] -o Parts[1]
	OpForall             // forall Vars. Parts[0]
	OpExists             // exists Vars. Parts[0]
	OpIn                 // Term[Parts[0]], for a name under the current place
	OpAt                 // Term[Parts[0]], for a place counted from the root
	OpVariable           // Term's head, of kind T or F
	OpCall               // Def(Parts...)
	OpMoreDown           // more<
	OpMoreUp             // more>

	// Runs cover neighbouring places, and are seen from where they start.
	OpBelow    // more<(l) is l[OpBelow]: the reserve whose top cell is at l-1
	OpAbove    // more>(l) is l[OpAbove]: the reserve whose first cell is at l
	OpJunk     // junk(l, Term) is l[OpJunk]
	OpArray    // array(l, Term, Parts[0]) is l[OpArray]
	OpNarrow   // u8 to i32, by Width and Signed
	OpNarrowIs // u8(Term) to i32(Term): the narrow cell with exactly that value

	// Types describe one cell that is a word wide.
	OpAny    // _
	OpInt    // int: 64 bits, signed
	OpChar   // char: 0 to 255
	OpBool   // bool: 0 or 1
	OpSingle // S(Term)
	OpLive   // live
	OpDead   // dead
	OpCode   // code { Parts[0] }; code forall x. { F } is code { exists x. F }
	OpRef    // ref(Term, Parts...)

	// Facts hold of the empty memory.
	OpEqual     // [Parts[0] == Parts[1]]
	OpNotEqual  // [Parts[0] != Parts[1]]
	OpLess      // [Parts[0] < Parts[1]], of integers
	OpLessEqual // [Parts[0] <= Parts[1]], of integers
	OpAligned   // [aligned(Parts[0], Term)], for a constant power of two up to 4096
	OpReadable  // [readable(Term, Parts[0], Parts[1])]
	OpLends     // [Parts[0] in Parts[1]]

	// OpTerm is no formula. It carries Term among the parts of a fact or a call.
	OpTerm
)

// A Formula describes a memory as seen from a place. A type is a formula for
// which [Formula.IsType] holds.
type Formula struct {
	Op     Op
	Width  uint8 // of a narrow cell, in bytes
	Signed bool  // of a narrow cell
	Pos    Pos
	Term   Term
	Parts  []*Formula
	Vars   []*Var
	Def    *Def
}

// A Def is a definition: def Name(Params) = Body.
type Def struct {
	Name      string
	Pos       Pos
	Params    []*Var
	Body      *Formula
	Kind      Kind // KindType or KindFormula
	Recursive bool // Body leads back to this definition
}

// A Sequent claims that Left entails Right for all values of Vars.
type Sequent struct {
	Vars        []*Var
	Left, Right *Formula
}

// The formulae without parts.
var (
	Emp      = &Formula{Op: OpEmp}
	Top      = &Formula{Op: OpTop}
	False    = &Formula{Op: OpFalse}
	MoreDown = &Formula{Op: OpMoreDown}
	MoreUp   = &Formula{Op: OpMoreUp}
	Below    = &Formula{Op: OpBelow}
	Above    = &Formula{Op: OpAbove}
	Any      = &Formula{Op: OpAny}
	Int      = &Formula{Op: OpInt}
	Char     = &Formula{Op: OpChar}
	Bool     = &Formula{Op: OpBool}
	Live     = &Formula{Op: OpLive}
	Dead     = &Formula{Op: OpDead}
)

// Star returns the formulae joined by separation.
func Star(parts ...*Formula) *Formula { return join(OpStar, Emp, parts) }

// Adjacent returns the formulae joined by adjacency.
func Adjacent(parts ...*Formula) *Formula { return join(OpAdjacent, Emp, parts) }

// With returns the formula that holds when all the parts do.
func With(parts ...*Formula) *Formula { return join(OpWith, Top, parts) }

// Choice returns the formula that holds when one of the parts does.
func Choice(parts ...*Formula) *Formula { return join(OpChoice, False, parts) }

func join(op Op, unit *Formula, parts []*Formula) *Formula {
	switch len(parts) {
	case 0:
		return unit
	case 1:
		return parts[0]
	}
	return &Formula{Op: op, Parts: parts}
}

// Wand returns f -o g.
func Wand(f, g *Formula) *Formula { return &Formula{Op: OpWand, Parts: []*Formula{f, g}} }

// Forall returns forall vars. body.
func Forall(vars []*Var, body *Formula) *Formula { return bind(OpForall, vars, body) }

// Exists returns exists vars. body.
func Exists(vars []*Var, body *Formula) *Formula { return bind(OpExists, vars, body) }

func bind(op Op, vars []*Var, body *Formula) *Formula {
	if len(vars) == 0 {
		return body
	}
	f := wrap(op, Term{}, body)
	f.Vars = vars
	return f
}

// In returns path[f], for a name or a path that starts at the current place.
// A path that starts with a variable of kind P starts there instead.
func In(path Term, f *Formula) *Formula {
	for path.IsPlace() && !path.IsRoot() {
		f, path = wrap(OpIn, path.Last(), f), path.Parent()
	}
	if path.IsRoot() {
		return f
	}
	return At(path, f)
}

// At returns f as seen from a place that is counted from the root.
func At(place Term, f *Formula) *Formula { return wrap(OpAt, place, f) }

// Variable returns the formula that is just v, of kind T or F.
func Variable(v *Var) *Formula { return &Formula{Op: OpVariable, Term: v.Term()} }

// Call returns def(args).
func Call(def *Def, args ...Arg) *Formula {
	f := &Formula{Op: OpCall, Def: def, Parts: make([]*Formula, len(args))}
	for i, arg := range args {
		if f.Parts[i] = arg.Formula; arg.Formula == nil {
			f.Parts[i] = Operand(arg.Term)
		}
	}
	return f
}

// Junk returns the run of n places that hold anything.
func Junk(n Term) *Formula {
	if n.Base == nil && uint64(n.Offset) < uint64(len(shortJunk)) {
		return &shortJunk[n.Offset]
	}
	return &Formula{Op: OpJunk, Term: n}
}

// shortJunk saves making the runs of a stack frame again and again.
var shortJunk = func() (runs [65]Formula) {
	for n := range runs {
		runs[n] = Formula{Op: OpJunk, Term: Number(int64(n))}
	}
	return runs
}()

// Array returns the run of n cells that element describes.
func Array(n Term, element *Formula) *Formula { return wrap(OpArray, n, element) }

// Narrow returns the integer cell of 1, 2 or 4 bytes.
func Narrow(width uint8, signed bool) *Formula {
	return &Formula{Op: OpNarrow, Width: width, Signed: signed}
}

// Single returns S(t).
func Single(t Term) *Formula { return &Formula{Op: OpSingle, Term: t} }

// Code returns code { precondition }. It fills in no registers; see [Dialect.Precondition].
func Code(precondition *Formula) *Formula { return wrap(OpCode, Term{}, precondition) }

// Compare returns the fact [a op b], for OpEqual to OpLessEqual.
func Compare(a Term, op Op, b Term) *Formula {
	return &Formula{Op: op, Parts: []*Formula{Operand(a), Operand(b)}}
}

// Aligned returns [aligned(place, k)].
func Aligned(place Term, k int64) *Formula { return wrap(OpAligned, Number(k), Operand(place)) }

// Operand returns t as a part of a fact or a call.
func Operand(t Term) *Formula { return &Formula{Op: OpTerm, Term: t} }

// wrap makes a formula of one part in a single allocation.
func wrap(op Op, t Term, part *Formula) *Formula {
	node := &struct {
		Formula
		parts [1]*Formula
	}{Formula{Op: op, Term: t}, [1]*Formula{part}}
	node.Parts = node.parts[:]
	return &node.Formula
}

// Body returns the only part of a binder, container, array or code type.
func (f *Formula) Body() *Formula { return f.Parts[0] }

// IsType reports whether f says something of one cell's value and owns nothing else.
func (f *Formula) IsType() bool { return f.Op-OpAny <= OpRef-OpAny || f.standsForType() }

func (f *Formula) standsForType() bool {
	switch f.Op {
	case OpVariable:
		return f.Term.Head().Kind == KindType
	case OpCall:
		return f.Def.Kind == KindType
	case OpChoice, OpWith, OpExists:
		return !slices.ContainsFunc(f.Parts, func(part *Formula) bool { return !part.IsType() })
	}
	return false
}

// IsFact reports whether f is one of the facts that are written in brackets.
func (f *Formula) IsFact() bool { return OpEqual <= f.Op && f.Op <= OpLends }

// Unfold returns the body of the definition that f calls, given f's arguments.
func (f *Formula) Unfold() *Formula { return (*Arena)(nil).Unfold(f) }

// Unfold is [Formula.Unfold], with the new trees in the arena.
func (a *Arena) Unfold(call *Formula) *Formula {
	return a.Apply(call.Def.Body, func(v *Var) (Arg, bool) {
		if i := IndexOf(call.Def.Params, v); i >= 0 {
			return call.Parts[i].Arg(), true
		}
		return Arg{}, false
	})
}

// UnfoldWithin is Unfold for a definition that does not recur, and takes the size
// of what it makes from a budget. If either fails, it returns nil.
func (a *Arena) UnfoldWithin(call *Formula, budget *int) *Formula {
	if call.Def.Recursive || !spend(budget, call.Def.Body) {
		return nil
	}
	if body := a.Unfold(call); spend(budget, body) {
		return body
	}
	return nil
}

func spend(budget *int, f *Formula) bool {
	*budget--
	return *budget >= 0 && !slices.ContainsFunc(f.Parts, func(part *Formula) bool { return !spend(budget, part) })
}

// Instantiate returns the body of a binder, with args for its variables.
func (f *Formula) Instantiate(args []Arg) *Formula { return f.Body().Substitute(f.Vars, args) }
