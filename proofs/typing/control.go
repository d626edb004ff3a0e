package typing

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
)

// A branch is a conditional jump whose arms are still to be typed.
type branch struct {
	pending bool
	vague   bool // whether its condition is, so that there is no fact
	taken   logic.Fact
	test    nullTest // if a vague condition is one
	target  Point
}

// Branch implements machine.Machine, as do the other exported primitives.
func (t *Typist) Branch(condition machine.Value, block int) {
	target := Point{block, Arriving, t.at.Pos}
	if t.isVague(condition, 1) {
		if t.branch = (branch{pending: true, vague: true, target: target}); condition == t.nullTest.result {
			t.branch.test = t.nullTest
		}
		return
	}
	bit, ok := t.integer(condition, 1)
	if !ok {
		t.fail(Fault{Kind: NoCondition, Value: t.Describe(condition)})
	}
	t.branch = branch{pending: true, taken: t.condition(t.low(bit, 1, false)), target: target}
}

// take types the arm in which a branch is taken. If that is safe, what remains
// of the judgment is the other arm, which starts at rest.
func (t *Typist) take(b branch, rest Point) bool {
	var saved snapshot
	t.save(&saved)
	safe := t.Suppose(b.taken, func() {
		t.learnSigned(b.taken)
		t.run(b.target)
	})
	t.restore(&saved)
	if safe {
		t.learnSigned(b.taken.Not())
		return true
	}
	mark := t.Mark() // the other arm may hold an earlier fault, but cannot close the judgment
	t.Assume(b.taken.Not())
	t.learnSigned(b.taken.Not())
	t.run(rest)
	t.Undo(mark)
	return false
}

// arrive jumps to a label. One without annotation is simply followed.
func (t *Typist) arrive(block int) {
	b := &t.Program.Blocks[block]
	if b.Type != nil {
		if a := t.annotation(b.Type); t.fitsUnchanged(a) {
			t.Stop()
		} else if !t.plainlyFits(&a.outline) && !t.provablyFits(t.target(a)) {
			t.fail(Fault{Kind: Mismatch, Block: block})
		}
		return
	}
	i := &t.reached[block].followed
	again := int(*i) < len(t.followed) && t.followed[*i] == block
	if !again {
		*i = int32(len(t.followed))
	}
	if looping := again && t.followed[len(t.followed)-1] >= block; t.skimming { // every loop jumps backwards
		t.meet(block, again, looping)
	} else if looping {
		t.fail(Fault{Kind: Loop, Block: block})
	}
	t.followed, t.next = append(t.followed, block), t.point(block, 0)
}

// fits reports whether the machine is proved to fit a precondition.
func (t *Typist) fits(o *outline) bool { return t.plainlyFits(o) || t.provablyFits(o) }

// plainlyFits is fits without the guide.
func (t *Typist) plainlyFits(o *outline) bool {
	if t.Hole() != nil || t.advice != nil || !t.offer(o) {
		return false
	}
	inContext := o.registers &^ t.aside
	if inContext == 0 {
		return t.Fits(t.pattern(o), t.cells)
	}
	mark := t.Mark()
	for ; inContext != 0; inContext &= inContext - 1 {
		r := inContext.first()
		l := t.RunAt(t.Dialect.Registers[r].Term())
		if l == 0 || !t.Formula(l).IsType() {
			break
		}
		t.cells = append(t.cells, logic.Cell{Have: t.Formula(l), Want: o.types[r]})
		t.Lose(l)
	}
	if inContext != 0 || !t.Fits(t.pattern(o), t.cells) {
		t.Undo(mark)
	}
	return t.Closed()
}

func (t *Typist) provablyFits(o *outline) bool {
	precondition := t.unmet(o)
	request, mark := Request{Kind: Prove}, t.Mark()
	if t.advised == t.at.Pos {
		request.Hint = t.advice
	}
	if !t.Memory.Jump(precondition, func() { t.Guide.Answer(request) }) {
		t.Undo(mark)
	}
	return t.Closed()
}

func (t *Typist) Jump(target machine.Value) {
	if t.values[target].cases {
		t.decide(target)
	}
	v := t.values[target]
	if v.block > 0 && t.Hole() == nil {
		t.next = Point{int(v.block - 1), Arriving, t.at.Pos}
		return
	}
	if t.callByContract(&v) {
		return
	}
	if !t.fitsCode(target) {
		t.fail(Fault{Kind: Mismatch, Block: int(v.block - 1), Value: t.Describe(target)})
	}
	if back := t.Continuation(); back != nil {
		t.resume(back.Body(), Returned)
	}
}

// fitsCode reports whether the machine is proved to fit a code type of a value.
func (t *Typist) fitsCode(target machine.Value) bool {
	typ := t.values[target].typ
	if back := t.returnTo(typ); back != nil {
		return t.fits(back)
	}
	codes := t.codes(make([]*formulae.Formula, 0, 2), typ, maxUnionDepth)
	if len(codes) == 0 {
		t.fail(Fault{Kind: NoCode, Value: t.Describe(target)})
	}
	return slices.ContainsFunc(codes, func(code *formulae.Formula) bool { return t.fits(t.outline(code.Body())) })
}

// codes appends the code types that every value of a type has.
func (t *Typist) codes(codes []*formulae.Formula, typ *formulae.Formula, depth int) []*formulae.Formula {
	if typ == nil || depth == 0 {
		return codes
	}
	switch typ = Reveal(t.Context, typ); typ.Op {
	case formulae.OpCode:
		return append(codes, typ)
	case formulae.OpWith:
		for _, side := range typ.Parts {
			codes = t.codes(codes, side, depth-1)
		}
	}
	return codes
}

// Reveal unfolds a type until it is no call of a definition, or leads back to itself.
func Reveal(c *logic.Context, typ *formulae.Formula) *formulae.Formula {
	var earlier *formulae.Def // which moves on ever more seldom, so any cycle comes back to it
	for count := 0; typ.Op == formulae.OpCall && typ.Def != earlier; typ = c.Body(typ) {
		if typ.Def.Recursive {
			if count++; count&(count-1) == 0 {
				earlier = typ.Def
			}
		}
	}
	return typ
}

func (t *Typist) Label(block int) machine.Value {
	if data := t.Program.Blocks[block].Data; data != nil {
		return t.static(data)
	}
	v := value{typ: t.Program.Blocks[block].Type, block: int32(block + 1)}
	if v.typ == nil {
		v.junk, v.cause = allBytes, Unannotated
	}
	return t.new(v)
}

func (t *Typist) ReturnAddress() machine.Value { return t.new(value{typ: t.Memory.ReturnAddress()}) }

func (t *Typist) Halt(result machine.Value) {
	t.Need(result, machine.Word, machine.IsInteger)
	t.Stop()
}

func (t *Typist) Abort() { t.Stop() }

// hint passes advice to the guide. An assertion is proved, and replaces what is
// known unless its top shows that it speaks of only a part.
func (t *Typist) hint(h *machine.Hint) {
	if h.Kind == machine.Instantiate {
		t.advice, t.advised = h, t.next.Pos
		return
	}
	if h.Kind == machine.Share {
		t.share(h)
		return
	}
	t.Flush()
	if h.Kind != machine.Assert {
		t.registers, t.settled = [maxRegisters]machine.Value{}, false
		if t.Guide.Answer(Request{Kind: Follow, Hint: h}) == 0 && !t.Closed() {
			t.fail(Fault{Kind: BadHint, Hint: h})
		}
		return
	}
	mark := t.Mark()
	if !t.fits(t.outline(h.Formula)) {
		t.fail(Fault{Kind: Mismatch, Block: -1, Hint: h})
	}
	t.Undo(mark)
	if !absorbs(h.Formula) {
		flags := t.flags
		t.resume(h.Formula, Annotated)
		t.flags = flags
	}
}

func absorbs(f *formulae.Formula) bool {
	return f.Op == formulae.OpTop || !f.IsType() && !f.IsFact() && slices.ContainsFunc(f.Parts, absorbs)
}

func (t *Typist) SetFlags(groups machine.FlagGroup, flags machine.Flags) {
	for i := range t.flags {
		if groups&(1<<i) != 0 {
			t.flags[i] = flags
		}
	}
}

func (t *Typist) Flags(group machine.FlagGroup) machine.Flags { return t.flags[group>>1] }
