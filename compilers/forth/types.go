package forth

import (
	"fmt"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/build"
	"github.com/talcheck/tal/x86"
)

func holding(r machine.Register, typ *formulae.Formula) *formulae.Formula {
	return formulae.In(x86.Set.Dialect.Registers[r].Term(), typ)
}

func exactly(r machine.Register, v *formulae.Var) *formulae.Formula {
	return holding(r, formulae.Single(v.Term()))
}

func bytesAt(start *formulae.Var, n formulae.Term) *formulae.Formula {
	return formulae.In(start.Term(), formulae.Array(n, formulae.Narrow(1, false)))
}

func named(name string, body *formulae.Formula) *formulae.Formula {
	return formulae.Call(&formulae.Def{Name: name, Body: body})
}

// declare gives types to data space and to the C functions.
func (l *linker) declare(space build.Label) {
	size := int64(spaceSize + cellSize*(1+maxCells+l.objects))
	l.space = l.Data(space, build.Zeros(formulae.Narrow(1, false), size))
	limit := formulae.NewVar("limit", formulae.KindName)
	l.system = named("forth", formulae.Exists([]*formulae.Var{limit}, formulae.Star(
		exactly(spaceRegister, l.space.Atom), exactly(limitRegister, limit), bytesAt(l.space.Atom, formulae.Number(size)))))
	var free []*formulae.Formula
	for _, r := range savedRegisters {
		free = append(free, holding(r, formulae.Any))
	}
	l.scratch = named("scratch", formulae.Star(free...))

	l.foreign = map[string]build.Label{}
	declare := func(name string, signature build.Signature) {
		l.foreign[name] = build.NewLabel(name)
		l.Foreign(l.foreign[name], signature)
	}
	p, n, room := formulae.NewVar("p", formulae.KindName), formulae.NewVar("n", formulae.KindInteger), formulae.NewVar("size", formulae.KindInteger)
	declare("write", build.Signature{
		Vars: []*formulae.Var{p, n, room},
		Requires: formulae.Star(holding(x86.RDI, formulae.Int), exactly(x86.RSI, p), exactly(x86.RDX, n), bytesAt(p, room.Term()),
			formulae.Compare(formulae.Number(0), formulae.OpLessEqual, n.Term()), formulae.Compare(n.Term(), formulae.OpLessEqual, room.Term())),
		Ensures: formulae.Star(holding(x86.RAX, formulae.Int), bytesAt(p, room.Term())),
	})
	for _, name := range []string{failFunction, byeFunction} {
		declare(name, build.Signature{Requires: holding(x86.RDI, formulae.Int), Ensures: formulae.False})
	}
}

// signature turns a word's effect into formulae. An output that is a copy of an
// input has that input's singleton type. Words of one
// effect share their formulae, so the builder and the checker work on them once.
func (l *linker) signature(w *word) (s build.Signature) {
	e := w.effect
	exact := e.copies != nil && max(e.in, e.out) <= len(argumentRegisters) && w != l.main
	key := fmt.Sprint(e.in, e.out, e.stops, e.copies, exact, w == l.main)
	if known, ok := l.signatures[key]; ok {
		return known
	}
	var inputs, outputs []*formulae.Formula
	types := map[int]*formulae.Formula{0: formulae.Int} // by input
	for i := range min(e.in, len(argumentRegisters)) {
		input := e.in - i
		if types[input] = formulae.Int; exact && slices.Contains(e.copies, input) {
			v := formulae.NewVar(inputName(input, e.in), formulae.KindInteger)
			s.Vars, types[input] = append(s.Vars, v), formulae.Single(v.Term())
		}
		inputs = append(inputs, holding(argumentRegisters[i], types[input]))
	}
	for i := 0; i < min(e.out, len(argumentRegisters)) && w != l.main; i++ {
		if exact {
			outputs = append(outputs, holding(argumentRegisters[i], types[e.copies[i]]))
		} else {
			outputs = append(outputs, holding(argumentRegisters[i], formulae.Int))
		}
	}
	s.Requires, s.Ensures = formulae.Star(append(inputs, l.system, l.scratch)...), formulae.Star(append(outputs, l.system)...)
	if e.stops {
		s.Ensures = formulae.False
	}
	l.signatures[key] = s
	return s
}

// A row is neighbouring slots of a frame that all hold cells, or of which none does.
type row struct {
	length int
	used   bool
}

// longRow is the fewest slots that are described as one array, or one run of junk.
const longRow = 8

// rowsOf cuts a frame into long rows and single slots.
func rowsOf(used []bool) (rows []row) {
	for len(used) > 0 {
		n := slices.Index(used, !used[0])
		if n < 0 {
			n = len(used)
		}
		if n < longRow {
			n = 1
		}
		rows, used = append(rows, row{n, used[0]}), used[n:]
	}
	return rows
}

func (r row) formula() *formulae.Formula {
	switch {
	case r.length == 1 && r.used:
		return formulae.Int
	case r.length == 1:
		return formulae.Any
	case r.used:
		return formulae.Array(formulae.Number(int64(r.length)), formulae.Int)
	}
	return formulae.Junk(formulae.Number(cellSize * int64(r.length)))
}

// An occupancy is all that the annotation of a local label depends on.
type occupancy struct {
	proc      *formulae.Formula // its return address's type
	registers uint16
	rows      string
}

// annotate places a label at which the home of each cell holds an integer, in a frame of size bytes.
func (l *linker) annotate(label build.Label, frame build.Frame, size int64, s *stacks, pos formulae.Pos) {
	o, used := occupancy{proc: frame.Return}, make([]bool, size/cellSize)
	for _, v := range slices.Concat(s.data, s.returns) {
		switch v.class {
		case inRegister:
			o.registers |= 1 << v.at
		case inSlot:
			used[v.at] = true
		}
	}
	rows := rowsOf(used)
	l.spend(blockCost+describedCost*len(rows), pos)
	if o.rows = fmt.Sprint(rows); l.annotations[o] == nil {
		l.annotations[o] = l.annotation(frame, size, o.registers, rows)
	}
	l.Annotate(label, nil, l.annotations[o])
}

func (l *linker) annotation(frame build.Frame, size int64, registers uint16, rows []row) *formulae.Formula {
	var parts []*formulae.Formula
	for _, r := range cellRegisters {
		if registers&(1<<r) != 0 {
			parts = append(parts, holding(r, formulae.Int))
		}
	}
	top := frame.Entry.Plus(-size)
	stack, at := []*formulae.Formula{formulae.MoreDown}, top
	for _, r := range rows {
		stack, at = append(stack, formulae.In(at, r.formula())), at.Plus(cellSize*int64(r.length))
	}
	stack = append(stack, formulae.In(frame.Entry, frame.Return))
	return formulae.Star(append(parts, l.system, frame.Kept, holding(x86.RSP, formulae.Single(top)),
		formulae.Aligned(frame.Entry.Plus(cellSize), 16), formulae.Adjacent(stack...))...)
}
