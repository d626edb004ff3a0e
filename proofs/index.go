package proofs

import (
	"math/bits"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// An index remembers where lines were last found. It is only a cache: every
// entry is checked before use, so rules and backtracking need not maintain it.
type index struct {
	reserve   logic.Line
	statement int        // see [Prover.statements]
	filed     logic.Line // the lines before this one have been filed, as they were then
	lines     map[key]logic.Line
	longest   int64 // the size of the longest run that is filed by an offset within it
}

// A key stands for a place, for the runs of one base, or for a formula that is no run.
type key struct {
	head, parent *formulae.Var
	offset       int64
	op           formulae.Op
}

// shortScan is how many lines are quicker to scan than to index. Of more, the
// latest few are still looked at first.
const shortScan, latest = 48, 6

// keyOf returns the key of a place under OpAny, of a call by its first argument
// under OpCall, and else of a base.
func keyOf(op formulae.Op, place formulae.Term) key {
	k := key{place.Head(), place.Parent().Head(), 0, op}
	if op == formulae.OpAny || op == formulae.OpCall {
		k.offset = place.Offset
	}
	return k
}

// keyOfLine returns a place that a run of a known size covers, and for another
// finite run its base under OpJunk.
func (p *Prover) keyOfLine(l logic.Line) key {
	f, place := p.c.Formula(l), p.c.Place(l)
	switch {
	case f.Op == formulae.OpJunk || f.Op == formulae.OpArray:
		count, constant := f.Term.Constant()
		if !constant || count <= 0 || count > 1<<40 {
			return keyOf(formulae.OpJunk, place)
		}
		k, size := keyOf(formulae.OpAny, place), p.c.Size(f).Offset
		k.offset, p.index.longest = roundest(k.offset, k.offset+size-1), max(p.index.longest, size)
		return k
	case logic.IsReserve(f):
		return keyOf(f.Op, place)
	case logic.IsRun(f):
		return keyOf(formulae.OpAny, place)
	}
	return p.keyOfFormula(f, place)
}

// roundest returns the number from low to high that ends in the most zero bits.
// Rounding any other of them up or down to some power of two gives it.
func roundest(low, high int64) int64 {
	shift := bits.Len64(uint64((low-1)^high)) - 1
	if shift == 63 {
		return 0
	}
	return high >> shift << shift
}

// keyOfFormula returns the key of f @ place, which for region(r) is keyOf(OpCall, r).
func (p *Prover) keyOfFormula(f *formulae.Formula, place formulae.Term) key {
	k, parts := keyOf(f.Op, p.c.Normal(f.Term)), f.Parts
	if f.Op == formulae.OpCall && len(parts) > 0 && !f.Def.Recursive {
		k, parts = keyOf(f.Op, p.c.Normal(parts[0].Term)), parts[1:]
	}
	d := digest{c: p.c}
	if !place.IsRoot() {
		d.term(place)
	}
	if f.Def != nil && f.Def.Recursive {
		d.add(int64(f.Def.Pos))
	}
	for _, part := range parts {
		d.formula(part)
	}
	k.offset += d.sum
	return k
}

// A digest sums up how some formulae start. It is the same for those that
// differ only in their binders' variables, and seldom for others.
type digest struct {
	c     *logic.Context
	sum   int64
	parts int
}

func (d *digest) add(n int64) { d.sum = (d.sum^d.sum>>29)*0x5851f42d4c957f2d + n + 1 }

func (d *digest) term(t formulae.Term) {
	t = d.c.Normal(t)
	var vars int64
	t.Mentions(func(v *formulae.Var) bool {
		if n := int64(v.Index) + 1; v.Fresh {
			vars += n * n << 20
		} else {
			vars += n * n
		}
		return false
	})
	d.add(vars)
	d.add(t.Offset)
}

func (d *digest) formula(f *formulae.Formula) {
	const enough = 32
	d.add(int64(f.Op))
	d.term(f.Term)
	for _, part := range f.Parts {
		if d.parts++; d.parts > enough {
			return
		}
		d.formula(part)
	}
}

// lookup returns a line that wanted accepts, at a place with the given head. It
// tries first those that are filed under keys.
func (p *Prover) lookup(head *formulae.Var, wanted func(logic.Line) bool, keys func() [4]key) logic.Line {
	lines := p.c.Lines()
	if len(lines) <= shortScan {
		return p.scan(lines, head, wanted)
	}
	if l := p.glimpse(head, wanted, keys); l != 0 {
		return l
	}
	if p.hasty() {
		if p.current.refile() {
			return p.glimpse(head, wanted, keys)
		}
		return 0
	}
	p.payToScan()
	l := p.scan(lines, head, wanted)
	if l != 0 && p.index.lines[p.keyOfLine(l)] != l { // so others will have changed too
		p.index.filed = 0
	}
	return l
}

// glimpse is lookup in constant time. Among many lines it may miss one.
func (p *Prover) glimpse(head *formulae.Var, wanted func(logic.Line) bool, keys func() [4]key) logic.Line {
	lines := p.c.Lines()
	if len(lines) <= shortScan {
		return p.scan(lines, head, wanted)
	}
	if l := p.scan(lines[len(lines)-latest:], head, wanted); l != 0 {
		return l
	}
	p.file()
	all := keys()
	for _, k := range all {
		if l := p.index.lines[k]; p.c.Has(l) && wanted(l) {
			return l
		}
	}
	if k := all[0]; k.op == formulae.OpAny { // the place may lie within a run
		for unit := int64(2); unit <= 2*max(p.index.longest, p.c.Dialect.Word-1); unit *= 2 {
			below := all[0].offset &^ (unit - 1)
			for _, k.offset = range [...]int64{below, below + unit} {
				if l := p.index.lines[k]; p.c.Has(l) && wanted(l) {
					return l
				}
			}
		}
	}
	return 0
}

// scan returns the last of some lines that wanted accepts.
func (p *Prover) scan(lines []logic.Line, head *formulae.Var, wanted func(logic.Line) bool) logic.Line {
	for i := len(lines) - 1; i >= 0; i-- {
		if p.c.Along(lines[i], head) && wanted(lines[i]) {
			return lines[i]
		}
	}
	return 0
}

// payToScan pays for a look at every line. That costs more once they outgrow the processor's cache.
func (p *Prover) payToScan() {
	const cached = 1 << 14
	lines := len(p.c.Lines())
	p.c.Spend(lines/8 + max(0, lines-cached)/2)
}

// file brings the index up to date on new lines.
func (p *Prover) file() {
	if p.index.lines == nil {
		p.index.lines, p.index.filed, p.index.longest = map[key]logic.Line{}, 0, 0
	}
	first, end := p.index.filed, p.c.NextLine()
	if p.index.filed = end; int(end-first) > len(p.c.Lines()) {
		p.c.Spend(len(p.c.Lines()) / 4)
		for _, l := range p.c.Lines() {
			p.fileLine(l)
		}
		return
	}
	p.c.Spend(int(max(0, end-first)) / 4)
	for l := first; l < end; l++ {
		p.fileLine(l)
	}
}

// fileLine brings the index, if there is one, up to date on a line.
func (p *Prover) fileLine(l logic.Line) {
	if p.index.lines != nil && p.c.Has(l) {
		p.index.lines[p.keyOfLine(l)] = l
		if p.isCounted(l) {
			p.index.lines[keyOf(formulae.OpJunk, p.c.Place(l))] = l
		}
	}
}
