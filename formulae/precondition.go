package formulae

import "slices"

// Precondition returns f with reg[_] for each register that f does not mention.
// Leading existentials stay outermost, with their variables, over a flat Star.
func (d *Dialect) Precondition(f *Formula) *Formula { return NewFiller(d).Precondition(f) }

// A RegisterSet has bit n set for register number n.
type RegisterSet uint64

// Has reports whether a register's atom is in the set.
func (s RegisterSet) Has(register *Var) bool { return s>>(register.Register-1)&1 != 0 }

// A Filler completes many preconditions, and looks at each definition once.
// Goroutines may share one that has learnt every definition that they use.
//
// A register that it misjudges is owned twice or not at all. No memory fits
// such a precondition, so that is never unsafe.
type Filler struct {
	blanks []*Formula // reg[_], by register number
	defs   map[*Def]mentions
}

// NewFiller returns a Filler for the registers of d.
func NewFiller(d *Dialect) *Filler {
	r := &Filler{defs: map[*Def]mentions{}}
	for _, register := range d.Registers {
		r.blanks = append(r.blanks, In(register.Term(), Any))
	}
	r.Learn(d.Defs...)
	return r
}

// Learn looks at definitions now. If callees come first, it does not recurse.
func (r *Filler) Learn(defs ...*Def) {
	for _, def := range defs {
		r.defs[def] = mentions{} // what a recursive call adds
	}
	for _, def := range defs {
		r.defs[def] = r.mentions(def.Body, def.Params)
	}
}

// Mentioned returns the registers that are cells of some arm of f.
func (r *Filler) Mentioned(f *Formula) RegisterSet { return r.mentions(f, nil).some.registers }

// Precondition is [Dialect.Precondition].
func (r *Filler) Precondition(f *Formula) *Formula {
	if len(r.blanks) == 0 {
		return f
	}
	budget := maxUnfolded
	return r.pad(r.level(f, &budget), ^r.Mentioned(f))
}

// maxUnfolded bounds the size of the calls opened in one precondition to reach a choice.
const maxUnfolded = 4096

// level makes the arms of each choice in f mention the same registers.
func (r *Filler) level(f *Formula, budget *int) *Formula {
	m := r.mentions(f, nil)
	if m.some == m.every {
		return f
	}
	if f.Op == OpCall {
		if body := (*Arena)(nil).UnfoldWithin(f, budget); body != nil {
			return r.level(body, budget)
		}
		return f
	}
	g := *f
	g.Parts = make([]*Formula, len(f.Parts))
	for i, part := range f.Parts {
		g.Parts[i] = r.level(part, budget)
		if missing := m.some.registers &^ r.Mentioned(part); f.Op == OpChoice && missing != 0 {
			g.Parts[i] = r.pad(g.Parts[i], missing)
		}
	}
	return &g
}

// pad adds the missing registers to f, under its leading existentials.
func (r *Filler) pad(f *Formula, missing RegisterSet) *Formula {
	if f.Op == OpExists {
		g := Exists(f.Vars, r.pad(f.Body(), missing))
		g.Pos = f.Pos
		return g
	}
	parts := appendMembers(make([]*Formula, 0, len(f.Parts)+len(r.blanks)+1), OpStar, f)
	for n, blank := range r.blanks {
		if missing>>n&1 != 0 {
			parts = append(parts, blank)
		}
	}
	if len(parts) < 2 {
		return Star(parts...)
	}
	return &Formula{Op: OpStar, Pos: f.Pos, Parts: parts}
}

// Factors returns what * joins in f, however it is nested, without emp.
func Factors(f *Formula) []*Formula { return Members(OpStar, f) }

// Members returns what a connective joins in f, however it is bracketed. Emp is no member of * or ::.
func Members(op Op, f *Formula) []*Formula { return appendMembers(nil, op, f) }

func appendMembers(members []*Formula, op Op, f *Formula) []*Formula {
	switch {
	case f.Op == op:
		for _, part := range f.Parts {
			members = appendMembers(members, op, part)
		}
	case f.Op != OpEmp || op != OpStar && op != OpAdjacent:
		members = append(members, f)
	}
	return members
}

// mentions says which cells some arm of a formula names, and which every arm does.
type mentions struct{ some, every cellSet }

// A cellSet holds registers, and those parameters of a definition that bring
// in whatever registers their arguments name.
type cellSet struct {
	registers RegisterSet
	params    uint64
}

func (s cellSet) union(t cellSet) cellSet {
	return cellSet{s.registers | t.registers, s.params | t.params}
}

func (s cellSet) intersect(t cellSet) cellSet {
	return cellSet{s.registers & t.registers, s.params & t.params}
}

func (r *Filler) mentions(f *Formula, params []*Var) (m mentions) {
	switch f.Op {
	case OpIn, OpAt:
		if mayBeCell(f.Body()) {
			return named(f.Term, params)
		}
	case OpVariable, OpTerm:
		return named(f.Term, params)
	case OpStar, OpAdjacent, OpWith, OpChoice, OpExists, OpForall:
		for i, part := range f.Parts {
			n := r.mentions(part, params)
			m.some = m.some.union(n.some)
			if f.Op == OpChoice && i > 0 {
				m.every = m.every.intersect(n.every)
			} else {
				m.every = m.every.union(n.every)
			}
		}
	case OpCall:
		if _, known := r.defs[f.Def]; !known {
			r.Learn(f.Def)
		}
		body := r.defs[f.Def]
		m.some.registers, m.every.registers = body.some.registers, body.every.registers
		for i, arg := range f.Parts {
			if body.some.params>>i&1 != 0 {
				n := r.mentions(arg, params)
				m.some = m.some.union(n.some)
				if body.every.params>>i&1 != 0 {
					m.every = m.every.union(n.every)
				}
			}
		}
	}
	return m
}

// named returns the register or parameter that t is, if any.
func named(t Term, params []*Var) mentions {
	var s cellSet
	if v := t.Head(); v != nil && t.Equal(v.Term()) {
		if v.Register != 0 {
			s.registers = 1 << (v.Register - 1)
		} else if i := IndexOf(params[:min(len(params), 64)], v); i >= 0 {
			s.params = 1 << i
		}
	}
	return mentions{s, s}
}

// mayBeCell reports whether f can own the very place that it is seen from.
func mayBeCell(f *Formula) bool {
	switch f.Op {
	case OpEmp, OpIn, OpAt, OpMoreDown, OpMoreUp:
		return false
	case OpStar, OpAdjacent, OpExists:
		return slices.ContainsFunc(f.Parts, mayBeCell)
	}
	return !f.IsFact()
}
