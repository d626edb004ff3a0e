package talvet

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// newContract describes a function's stack and arguments, as they are after the
// prologue. The saved BP and the return address are not given.
func newContract(home *types.Package, f *listing.Function, d *declaration, a assumptions) *contract {
	c, signature := &contract{home: home, assumptions: a, noEscape: d.noEscape, named: map[string]bool{}}, d.signature
	c.stack = &object{name: "SP", kind: ofStack, base: c.declare("SP", formulae.KindName), align: word}
	c.objects = append(c.objects, c.stack)
	sp := c.stack.base.Term()
	c.facts = append(c.facts, formulae.Aligned(sp, word))
	c.hold(x86.RSP, sp)
	if f.SavesBP {
		c.hold(x86.RBP, sp.Plus(f.Frame))
	} else {
		c.callerBP = c.declare("BP", formulae.KindInteger).Term()
		c.hold(x86.RBP, c.callerBP)
	}
	c.addStack(-pushed(f), f.Frame, slots(f))

	start := f.ArgumentsStart()
	params, end := layOut(signature.Params(), "arg", start)
	if f.ABIInternal {
		c.passInRegisters(params, signature)
		c.addStack(start, end, nil) // to spill them
		return c
	}
	results, end := layOut(signature.Results(), "ret", end)
	followed := map[int64]*formulae.Formula{}
	returnsPointer := slices.ContainsFunc(results, func(l leaf) bool { return hasPointers(l.typ) })
	for _, l := range params {
		l.capacious = returnsPointer || c.measured["cap("+l.name+")"] || readsCapacity(f, l.offset+2*word)
		for i, typ := range c.words(l, 0) {
			followed[l.offset+int64(i)*word] = typ
		}
	}
	for _, l := range results {
		if hasPointers(l.typ) {
			c.results = append(c.results, result{l.name, l.offset, l.typ})
		}
		for at := int64(0); at < min(sizes.Sizeof(l.typ), 3*word) && sizes.Alignof(l.typ) == word; at += word {
			followed[l.offset+at] = formulae.Any
		}
		if _, single := l.typ.(*types.Basic); single && hasBools(l.typ) {
			followed[l.offset] = byteCell
		}
	}
	c.argsSize = end - start
	c.addStack(start, end, followed)
	return c
}

func (c *contract) hold(r machine.Register, value formulae.Term) {
	c.cells = append(c.cells, cell{at: register(r), typ: formulae.Single(value)})
}

// addStack gives the function the bytes between two offsets from SP: the cells
// that fit, by offset, and runs of integers between them.
func (c *contract) addStack(from, to int64, cells map[int64]*formulae.Formula) {
	runUpTo := func(end int64) {
		if from < end {
			c.runs = append(c.runs, run{c.stack, from, formulae.Number(end - from), true})
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(cells)) {
		if end := offset + x86.Set.Dialect.Width(cells[offset]); from <= offset && end <= to {
			runUpTo(offset)
			c.cells, from = append(c.cells, cell{at: c.stack.base.Term().Plus(offset), typ: cells[offset]}), end
		}
	}
	runUpTo(to)
}

func hasPushes(f *listing.Function) bool {
	return slices.ContainsFunc(f.Code, func(in listing.Instruction) bool { return in.Pushes() != 0 })
}

// guardRoom is a safe part of the 800 bytes that are left after a check for stack overflow.
const guardRoom = 512

// pushed returns how far below the frame there is room for pushes.
func pushed(f *listing.Function) (most int64) {
	var depth int64
	for _, in := range f.Code {
		depth += in.Pushes()
		most = max(most, depth)
	}
	if !f.NoSplit {
		return min(most, guardRoom)
	}
	return most
}

// maxSlots bounds the words of a frame whose values are followed.
const maxSlots = 64

// slots guesses where a frame keeps pointers and counts, and not buffers. Any guess
// is safe, since all of the frame starts as arbitrary integers.
func slots(f *listing.Function) map[int64]*formulae.Formula {
	cells, buffers, assigned := map[int64]*formulae.Formula{}, map[int64]bool{}, map[int64]bool{}
	for offset := -pushed(f); offset < 0; offset += word {
		cells[offset], assigned[offset] = formulae.Any, true
	}
	calls := slices.ContainsFunc(f.Code, func(in listing.Instruction) bool {
		symbol, ok := in.Callee()
		return ok && symbol.File == "" && !strings.HasPrefix(symbol.Name, "runtime.")
	})
	var depth int64
	for _, in := range f.Code {
		depth += in.Pushes()
		vector := slices.ContainsFunc(in.Operands, func(o listing.Operand) bool { return o.Kind == listing.Register && vectorRegister.MatchString(o.Text) })
		for i, o := range in.Operands {
			offset := o.Value - depth
			switch {
			case o.Text == "SP" || o.Base == "SP" && (o.Index != "" || in.Mnemonic == "LEAQ"):
				buffers[offset] = o.Text != "SP"
				continue
			case o.Base != "SP" || vector || len(cells) >= maxSlots || offset >= f.Frame:
				continue
			case in.Mnemonic == "MOVQ" && offset%word == 0:
				cells[offset] = formulae.Any
			case in.Mnemonic == "MOVL" && offset%4 == 0 && len(cells) < maxSlots/8:
				cells[offset] = cmp.Or(cells[offset], formulae.Narrow(4, false))
			case (in.Mnemonic == "MOVB" || strings.HasPrefix(in.Mnemonic, "SET")) && calls && len(cells) < maxSlots/8: // perhaps a bool to pass
				cells[offset] = cmp.Or(cells[offset], byteCell)
			}
			clears := strings.HasPrefix(in.Mnemonic, "MOV") && in.Operands[0].Kind == listing.Constant && in.Operands[0].Value == 0
			assigned[offset] = assigned[offset] || i == len(in.Operands)-1 && !clears
		}
	}
	for offset, typ := range cells {
		switch {
		case len(buffers) == 0:
		case buffers[offset] || !assigned[offset]:
			delete(cells, offset)
		case typ == formulae.Any: // so that the cell can join an array
			cells[offset] = formulae.Int
		}
	}
	return cells
}

// readsCapacity reports whether a function may come by the word at an offset from SP,
// which is a slice's capacity. Most do not, and are quicker to prove without it.
func readsCapacity(f *listing.Function, offset int64) bool {
	return pushed(f) > 0 || slices.ContainsFunc(f.Code, func(in listing.Instruction) bool {
		_, calls := in.Callee()
		return calls || slices.ContainsFunc(in.Operands, func(o listing.Operand) bool {
			return o.Base == "SP" && (o.Value == offset || in.Mnemonic == "LEAQ" && o.Value >= f.Frame && o.Value < offset && o.Value >= offset-2*word)
		})
	})
}

// argumentRegisters are those of ABIInternal, which also keeps the goroutine in R14.
var argumentRegisters = []machine.Register{x86.RAX, x86.RBX, x86.RCX, x86.RDI, x86.RSI, x86.R8, x86.R9, x86.R10, x86.R11}

func (c *contract) passInRegisters(params []leaf, signature *types.Signature) {
	c.hold(x86.R14, c.declare("g", formulae.KindInteger).Term())
	free, floats := argumentRegisters, int64(15)
	for _, l := range params {
		needed := int(roundUp(sizes.Sizeof(l.typ), word) / word)
		if basic, ok := l.typ.(*types.Basic); ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 {
			if floats -= sizes.Sizeof(basic) / sizes.Alignof(basic); floats >= 0 {
				continue
			}
		}
		if needed > len(free) || floats < 0 {
			refuse(listing.Position{}, "ABIInternal with arguments on the stack")
		}
		l.capacious = true
		for i, typ := range c.words(l, 0) {
			if typ.IsType() { // the upper bytes of a narrow argument are arbitrary
				c.hold(free[i], typ.Term)
			}
		}
		free = free[needed:]
	}
	results, _ := layOut(signature.Results(), "ret", 0)
	if hasArray(signature.Params()) || slices.ContainsFunc(results, func(l leaf) bool { return hasPointers(l.typ) }) {
		refuse(listing.Position{}, "ABIInternal with an array argument or a pointer result")
	}
}

func hasArray(t types.Type) bool {
	isOne := func(v *types.Var) bool { return hasArray(v.Type()) }
	switch t := t.Underlying().(type) {
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), isOne)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), isOne)
	case *types.Array:
		return true
	}
	return false
}

// atEntry returns what the entry says of a register, or nil.
func (c *contract) atEntry(r machine.Register) *formulae.Formula {
	if i := slices.IndexFunc(c.cells, func(cell cell) bool { return cell.at == register(r) }); i >= 0 {
		return formulae.In(register(r), c.cells[i].typ)
	}
	return nil
}

// returned says that a result is nil, or lies within plain memory that was given.
func (c *contract) returned(r result) *formulae.Formula {
	var element types.Type = types.Typ[types.Byte]
	switch t := r.typ.(type) {
	case *types.Pointer:
		element = t.Elem()
	case *types.Slice:
		element = t.Elem()
	case *types.Basic: // a string or an unsafe.Pointer
	default:
		element = t
	}
	if !takesAnyBytes(c.home, element) {
		refuse(listing.Position{}, "the result %s, of type %s, which may lead to pointers, bools or private fields", r.name, r.typ)
	}
	arm := func(run *run) *formulae.Formula {
		var vars []*formulae.Var
		fresh := func() formulae.Term {
			v := formulae.NewVar("k", formulae.KindInteger)
			v.Index, vars = int32(len(vars)), append(vars, v)
			return v.Term()
		}
		var parts []*formulae.Formula
		holds := func(i int64, value formulae.Term) {
			parts = append(parts, formulae.In(c.stack.base.Term().Plus(r.offset+i*word), formulae.Single(value)))
		}
		atMost := func(a, b formulae.Term) { parts = append(parts, formulae.Compare(a, formulae.OpLessEqual, b)) }
		if run == nil {
			for i := range sizes.Sizeof(r.typ) / word {
				holds(i, formulae.Term{})
			}
			return formulae.Star(append(parts, formulae.Top)...)
		}
		skipped, count, room := fresh(), formulae.Number(1), run.size
		start := run.of.base.Term().Plus(run.offset).Add(skipped)
		if holds(0, start); sizes.Alignof(element) > 1 {
			parts = append(parts, formulae.Aligned(start, sizes.Alignof(element)))
		}
		atMost(formulae.Term{}, skipped)
		for i := int64(1); i < sizes.Sizeof(r.typ)/word; i++ { // len, then cap
			least := count
			if count = fresh(); i == 1 {
				least = formulae.Term{}
			}
			holds(i, count)
			atMost(least, count)
		}
		if run.of.capacity != nil {
			room = run.of.capacity.Term().Times(run.of.element)
		}
		atMost(skipped.AddTimes(sizes.Sizeof(element), count), room)
		// Even an empty result must not point just past the end, where the collector finds another object.
		parts = append(parts, formulae.Choice(formulae.Compare(skipped, formulae.OpLess, room), formulae.Compare(skipped, formulae.OpEqual, formulae.Term{})))
		return formulae.Exists(vars, formulae.Star(append(parts, formulae.Top)...))
	}
	arms := []*formulae.Formula{arm(nil)}
	for i := range c.runs {
		if run := &c.runs[i]; run.of != c.stack && (!c.noEscape || run.of.kind == ofStatic) && (run.writable && run.of.bools == nil || isString(r.typ) && run.of.plain) {
			arms = append(arms, arm(run))
		}
	}
	return formulae.Choice(arms...)
}
