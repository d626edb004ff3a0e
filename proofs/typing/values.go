package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A value is what is known of a machine word. Copies share its term, so a test
// of one teaches about all.
type value struct {
	// term is the word, if it is exact. An integer term is the word's signed
	// value; only the bytes that are not junk count. A place is exact modulo
	// 2^64, as addresses are.
	term  formulae.Term
	exact bool
	vague bool              // whether it is an integer that has no term; see skim.go
	junk  uint8             // a bit for each byte
	cases bool              // whether typ is a union
	shift int32             // how many places past its first field a ref points
	typ   *formulae.Formula // a type that says more than term does, or nil
	block int32             // one more than the label that it surely is

	cause  Cause
	origin formulae.Pos
	source formulae.Term
}

const allBytes = 0xFF

func bytesOf(width machine.Width) uint8 { return 1<<width - 1 }

func (t *Typist) new(v value) machine.Value {
	if v.origin == 0 {
		v.origin = t.at.Pos
	}
	t.values = append(logic.Roomy(t.values), v)
	return machine.Value(len(t.values) - 1)
}

// manyValues are worth a sweep.
const manyValues = 1 << 10

// sweep drops the values from first on that no register or flag holds. It is
// called between instructions, when only cells with cases hold others.
func (t *Typist) sweep(first int) {
	var kept []value
	moved := map[machine.Value]machine.Value{}
	t.eachHeld(func(v *machine.Value) {
		if int(*v) < first {
			return
		}
		if moved[*v] == 0 {
			moved[*v], kept = machine.Value(first+len(kept)), append(kept, t.values[*v])
		}
		*v = moved[*v]
	})
	t.values = append(t.values[:first], kept...)
}

// eachHeld visits what the registers and the flags hold.
func (t *Typist) eachHeld(visit func(*machine.Value)) {
	for r := range t.registers {
		visit(&t.registers[r])
	}
	for i := range t.flags {
		visit(&t.flags[i].A)
		visit(&t.flags[i].B)
		visit(&t.flags[i].Result)
	}
}

// replace puts what is now known of a value in each register and flag that holds it.
func (t *Typist) replace(old, known machine.Value) {
	t.eachHeld(func(v *machine.Value) {
		if *v == old {
			*v = known
		}
	})
}

func (t *Typist) exactly(term formulae.Term) machine.Value {
	v, handle := t.blank()
	v.term, v.exact, v.origin = term, true, t.at.Pos
	return handle
}

// blank returns a new value to fill in, which is quicker than to copy one.
func (t *Typist) blank() (*value, machine.Value) {
	last := len(t.values)
	t.values = append(logic.Roomy(t.values), value{})
	return &t.values[last], machine.Value(last)
}

func (t *Typist) Integer(n int64) machine.Value { return t.exactly(formulae.Number(n)) }

func (t *Typist) Junk() machine.Value {
	return t.new(value{exact: true, junk: allBytes, cause: Undefined})
}

// spoilt returns width bytes of junk, made from a value that is no integer.
func (t *Typist) spoilt(width machine.Width, from machine.Value, cause Cause) machine.Value {
	v := value{exact: true, junk: bytesOf(width), cause: cause}
	if old := &t.values[from]; old.junk != 0 {
		v.cause, v.origin, v.source = old.cause, old.origin, old.source
	}
	return t.new(v)
}

// unknown returns an integer of which only the width is known.
func (t *Typist) unknown(width machine.Width) formulae.Term {
	return t.Define(bytesRange(width, false), nil)
}

// bytesRange returns the values of the low bytes of a word, once extended.
func bytesRange(width machine.Width, signed bool) logic.Range {
	if width == machine.Word {
		return logic.Words
	}
	return logic.Bytes(uint8(width), signed)
}

// term returns a value as an integer or a place, if it wholly is one.
func (t *Typist) term(handle machine.Value) (formulae.Term, bool) {
	v := &t.values[handle]
	if v.cases || v.vague {
		return t.decide(handle)
	}
	return t.Normal(v.term), v.exact && v.junk == 0
}

// integer returns an integer whose low width bytes are the value's, if none is junk.
func (t *Typist) integer(handle machine.Value, width machine.Width) (formulae.Term, bool) {
	v := &t.values[handle]
	if v.cases || v.vague {
		return t.decide(handle)
	}
	if v.term.Head() == nil {
		return v.term, v.exact && v.junk&bytesOf(width) == 0
	}
	term := t.Normal(v.term)
	t.sharpen(term)
	return term, term.Head() == nil
}

// isPlace reports whether a term surely is no integer.
func (t *Typist) isPlace(term formulae.Term) bool {
	return term.IsPlace() || term.Head() != nil && t.Entails(logic.Fact{A: term, Op: formulae.OpAt})
}

// sharpen starts the instruction again in each case of a choice, if a term may
// be a place or an integer and the guide knows a choice that says which.
func (t *Typist) sharpen(term formulae.Term) {
	if term.Kind() == formulae.KindPlace && !t.isPlace(term) && t.Guide.Answer(Request{Kind: Sharpen, Place: term}) != 0 {
		t.fail(Fault{Kind: Undetermined, Place: term})
	}
}

// typeOf returns the best type for a cell that holds a value.
func (t *Typist) typeOf(handle machine.Value) *formulae.Formula {
	switch v := &t.values[handle]; {
	case v.junk != 0:
		return formulae.Any
	case v.shift != 0:
		return t.shifted(v)
	case v.typ != nil:
		return v.typ
	default:
		return t.Arena().Leaf(formulae.OpSingle, v.term)
	}
}

// loaded returns the value in a cell at a place.
func (t *Typist) loaded(cell *formulae.Formula, at formulae.Term) (handle machine.Value) {
	switch {
	case t.holdsVague(cell):
		return t.vague(0)
	case cell.Op == formulae.OpSingle:
		handle = t.exactly(cell.Term)
	default:
		handle = t.new(t.valueOf(cell))
	}
	t.values[handle].source = at
	return handle
}

// valueOf returns what a cell's type says of its value.
func (t *Typist) valueOf(cell *formulae.Formula) value { return t.valueWithin(cell, maxUnionDepth) }

func (t *Typist) valueWithin(cell *formulae.Formula, depth int) value {
	if cell.Op == formulae.OpCall && cell.Def.Body.Op == formulae.OpCode {
		return value{typ: cell}
	}
	switch revealed := Reveal(t.Context, cell); {
	case revealed.Op == formulae.OpAny:
		return value{exact: true, junk: allBytes}
	case t.holdsVague(revealed):
		return value{vague: true, typ: formulae.Int}
	case revealed.Op == formulae.OpSingle:
		return value{term: revealed.Term, exact: true}
	case revealed.Op == formulae.OpNarrowIs:
		return value{term: t.low(revealed.Term, machine.Width(revealed.Width), false), exact: true}
	case revealed.Op == formulae.OpNarrow:
		return value{term: t.unknown(machine.Width(revealed.Width)), exact: true}
	case logic.RangeOf(revealed).Bounded:
		return value{term: t.Define(logic.RangeOf(revealed), nil), exact: true}
	case revealed.Op == formulae.OpWith && depth > 0:
		for _, side := range revealed.Parts {
			if v := t.valueWithin(side, depth-1); v.exact && v.junk == 0 {
				return value{term: v.term, exact: true, typ: formulae.With(formulae.Single(v.term), cell)}
			}
		}
		if t.IsInteger(cell) {
			n := t.unknown(machine.Word)
			return value{term: n, exact: true, typ: formulae.With(formulae.Single(n), cell)}
		}
	case revealed.Op == formulae.OpChoice:
		return value{typ: cell, cases: true}
	case revealed.Op == formulae.OpExists && depth > 0:
		return t.valueWithin(t.Unpack(revealed), depth-1)
	}
	return value{typ: cell}
}

func (t *Typist) Need(v machine.Value, width machine.Width, class machine.Class) machine.Value {
	if t.isVague(v, machine.Word) || class == machine.IsIntegerOrPlace && t.values[v].cases && t.refOrNull(t.values[v].typ) != nil {
		return v
	}
	if _, ok := t.term(v); (ok || t.ref(v) != nil) && class == machine.IsIntegerOrPlace {
		return v
	}
	if _, ok := t.integer(v, width); !ok {
		t.fail(Fault{Kind: NoInteger, Value: t.Describe(v)})
	}
	return v
}

func (t *Typist) Extract(handle machine.Value, offset uint8, width machine.Width, signed bool) machine.Value {
	if width == machine.Word {
		return handle
	}
	if v := &t.values[handle]; v.vague && v.junk>>offset&bytesOf(width) == 0 {
		return t.vague(0)
	}
	v := t.values[handle]
	n, ok := t.integer(handle, 0)
	junk := v.junk >> offset & bytesOf(width)
	if !ok || junk == bytesOf(width) {
		if signed {
			width = machine.Word
		}
		return t.spoilt(width, handle, Truncated)
	}
	if signed && junk>>(width-1) != 0 {
		junk |= ^bytesOf(width)
	}
	result := value{term: t.low(t.floor(n, 8*offset), width, signed), exact: true, junk: junk}
	if junk != 0 {
		result.cause, result.origin, result.source = v.cause, v.origin, v.source
	}
	return t.new(result)
}

func (t *Typist) Insert(into machine.Value, offset uint8, width machine.Width, v machine.Value) machine.Value {
	field := bytesOf(width) << offset
	if field == allBytes {
		return v
	}
	if t.values[v].vague && !t.isInteger(into, 0) { // to forget is sound
		into = t.spoilt(machine.Word, into, Truncated)
	}
	if (t.values[into].vague || t.values[v].vague) && t.isInteger(into, 0) && t.isInteger(v, width) {
		return t.vague(t.values[into].junk &^ field)
	}
	rest, ok := t.integer(into, 0)
	if !ok {
		into = t.spoilt(machine.Word, into, Truncated)
	}
	low := t.Extract(v, 0, width, false)
	n, _ := t.integer(low, 0)
	result, part := t.values[into], t.values[low]
	if result.junk|field == allBytes {
		rest = formulae.Term{}
	}
	shift := int64(1) << (8 * offset)
	rest = t.combine(rest, -shift, t.low(t.floor(rest, 8*offset), width, false), machine.Word)
	if result.junk&^field == 0 {
		result.cause, result.origin, result.source = part.cause, part.origin, part.source
	}
	result.term, result.junk = t.combine(rest, shift, n, machine.Word), result.junk&^field|part.junk<<offset
	result.typ, result.block, result.exact, result.cases = nil, 0, true, false
	return t.new(result)
}

func (t *Typist) Select(condition, a, b machine.Value) machine.Value {
	if (t.values[condition].vague || t.values[a].vague || t.values[b].vague) && t.isInteger(condition, 1) && t.isInteger(a, machine.Word) && t.isInteger(b, machine.Word) {
		return t.vague(0)
	}
	bit, ok := t.integer(condition, 1)
	if !ok {
		return t.spoilt(machine.Word, condition, Computed)
	}
	bit = t.low(bit, 1, false)
	if n, known := bit.Constant(); known && n == 0 {
		return b
	} else if known {
		return a
	}
	x, xOK := t.integer(a, 0)
	y, yOK := t.integer(b, 0)
	if xOK && yOK && t.values[a].junk|t.values[b].junk != allBytes {
		return t.new(value{term: t.choose(bit, x, y), exact: true, junk: t.values[a].junk | t.values[b].junk, cause: Undefined})
	}
	// The register that gets this value is split into cases when it is read.
	holds := t.condition(bit)
	arm := func(v machine.Value, f logic.Fact) *formulae.Formula {
		return formulae.Star(t.typeOf(v), formulae.Compare(f.A, f.Op, f.B))
	}
	return t.new(value{typ: formulae.Choice(arm(a, holds), arm(b, holds.Not()))})
}
