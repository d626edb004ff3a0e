package certificate

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/pool"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
)

// A Decoder reads records. A step can mention variables that earlier steps have
// made, so it is read only when its turn comes. Like the kernel, a Decoder
// refuses by panicking: with an [ErrMalformed], or when Fuel runs out.
type Decoder struct {
	names
	data    []byte
	context *logic.Context
	quoted  *formulae.Formula // where quotations start, or nil
	given   []*formulae.Var   // of the record's judgment, which an induction hides

	bound, strangers []*formulae.Var
	depth, items     int

	steps     pool.Pool[derivation.Step]
	moves     pool.Pool[logic.Move]
	lines     pool.Pool[logic.Line]
	witnesses pool.Pool[formulae.Arg]
}

// NewDecoder returns a decoder for records about p.
func NewDecoder(p *machine.Program) *Decoder { return &Decoder{names: namesOf(p)} }

// Start begins a record of steps for c. It proves a block, or with nil, a lemma
// or the jump to main. The steps of earlier records are overwritten.
func (d *Decoder) Start(record []byte, c *logic.Context, block *machine.Block) {
	d.data, d.context, d.quoted, d.given = record, c, nil, nil
	d.bound, d.strangers, d.depth, d.items = d.bound[:0], d.strangers[:0], 0, 0
	d.steps.Reset()
	d.moves.Reset()
	d.lines.Reset()
	d.witnesses.Reset()
	if block != nil {
		d.quoted, _ = precondition(block)
	}
}

// Finish requires that the whole record has been read.
func (d *Decoder) Finish() { require(len(d.data) == 0, "a record goes on after its end") }

// Annotation reads a record that gives a code type to a block that has none.
// The context is an empty one, and is only charged.
func (d *Decoder) Annotation(record []byte, c *logic.Context) (block int, codeType *formulae.Formula) {
	d.Start(record, c, nil)
	block, codeType = d.below(len(d.program.Blocks)), d.formula(aType)
	require(d.program.Blocks[block].Type == nil, "it annotates a block that has an annotation")
	require(codeType.Op == formulae.OpCode && len(d.strangers) == 0, "an annotation is no code type over the program's variables")
	d.Finish()
	return block, codeType
}

// Skimmed reads the answer with which the proof of a block starts, before the block is entered.
func (d *Decoder) Skimmed() bool {
	s := d.Step()
	require(s.Rule == derivation.End, "the proof of a block does not say how it is typed")
	d.given = nil
	return s.Line != 0
}

// Step reads the next step.
func (d *Decoder) Step() *derivation.Step {
	if d.given == nil {
		d.given = d.context.Given()
	}
	s := &d.steps.Take(1)[0]
	*s, d.items = derivation.Step{Rule: derivation.Rule(d.below(math.MaxInt8))}, 0
	fields := d.below(stepFields + 1)
	require(s.Rule.Valid() && (s.Rule != derivation.Introduce || fields&hasFormula != 0), "a step is no rule")
	if fields&hasLine != 0 {
		s.Line = logic.Line(d.below(math.MaxInt32))
	}
	if fields == hasLine { // most steps end here
		return s
	}
	s.Lines, s.N, s.Witnesses = d.choices(fields)
	if fields&hasPlan != 0 {
		s.Plan = d.plan()
	}
	if fields&hasTerm != 0 {
		s.Term = d.term(anyPlace)
	}
	if fields&hasEvidence != 0 {
		s.Evidence = d.evidence()
	}
	if fields&hasFormula != 0 {
		s.Formula = d.formula(anyFormula)
	}
	if fields&hasFact != 0 {
		f := d.formula(anyFormula)
		require(formulae.OpEqual <= f.Op && f.Op <= formulae.OpAligned, "a fact is no comparison or alignment")
		s.Fact = logic.FactOf(f)
	}
	return s
}

func (d *Decoder) plan() logic.Plan {
	plan := d.moves.Take(d.count())
	for i := range plan {
		move := &plan[i]
		head := d.below(math.MaxInt8 << 4)
		require(head&0xF&^moveFields == 0, "a move has an unknown field")
		move.Rule = logic.Rule(head >> 4)
		move.Lines, move.Arm, move.Witnesses = d.choices(head)
	}
	return plan
}

// choices reads the fields that steps and moves have in common.
func (d *Decoder) choices(fields int) (lines []logic.Line, n int, witnesses []formulae.Arg) {
	if fields&hasLines != 0 {
		lines = d.lines.Take(d.count())
		for i := range lines {
			lines[i] = logic.Line(d.below(math.MaxInt32))
		}
	}
	if fields&hasN != 0 {
		n = int(d.signed())
	}
	if fields&hasWitnesses != 0 {
		witnesses = d.witnesses.Take(d.count())
		for i := range witnesses {
			if len(d.data) > 0 && d.data[0] == byte(formulae.OpTerm) {
				d.data = d.data[1:]
				witnesses[i] = formulae.Arg{Term: d.term(anyTerm)}
			} else {
				witnesses[i] = formulae.Arg{Formula: d.formula(anyFormula)}
			}
		}
	}
	return lines, n, witnesses
}

func (d *Decoder) evidence() *linear.Refutation {
	steps := make([]linear.Step, d.count())
	for i := range steps {
		s := &steps[i]
		switch s.Rule = linear.Rule(d.below(int(linear.Separate) + 1)); s.Rule {
		case linear.Combine:
			s.Divisor, s.Sum = d.big(), make([]linear.Multiple, d.count())
			for j := range s.Sum {
				s.Sum[j] = linear.Multiple{Fact: d.below(math.MaxInt32), Factor: d.big()}
			}
		case linear.Split:
			s.Constant, s.Terms = d.big(), make([]linear.Term, d.count())
			for j := range s.Terms {
				s.Terms[j] = linear.Term{Var: d.below(math.MaxInt32), Factor: d.big()}
			}
		case linear.Separate:
			s.Fact = d.below(math.MaxInt32)
		}
	}
	return &linear.Refutation{Steps: steps}
}

// big reads twice a number's length, plus one if it is negative, and its magnitude.
func (d *Decoder) big() *big.Int {
	head := d.below(2*maxNumber + 2)
	require(head/2 <= len(d.data), "a record ends early")
	n := new(big.Int).SetBytes(d.data[:head/2])
	if d.data = d.data[head/2:]; head%2 != 0 {
		n.Neg(n)
	}
	return n
}

// below reads a number that must be less than a limit.
func (d *Decoder) below(limit int) int {
	if len(d.data) > 0 && int(d.data[0]) < min(limit, 0x80) {
		n := d.data[0]
		d.data = d.data[1:]
		return int(n)
	}
	n, size := binary.Uvarint(d.data)
	require(size > 0, "a record ends early")
	require(n < uint64(limit), "a number is out of range")
	d.data = d.data[size:]
	return int(n)
}

func (d *Decoder) signed() int64 {
	n, size := binary.Varint(d.data)
	require(size > 0, "a record ends early")
	d.data = d.data[size:]
	return n
}

// count reads the length of a list, and pays for it before it is made.
func (d *Decoder) count() int {
	n := d.below(len(d.data) + 1)
	d.spend(n)
	return n
}

func (d *Decoder) spend(items int) {
	d.items += items
	require(d.items <= maxStep, "a step is too large")
	d.context.Spend(items)
}

func require(condition bool, reason string) {
	if !condition {
		panic(malformed(reason))
	}
}

func malformed(reason string) error { return fmt.Errorf("%w: %s", ErrMalformed, reason) }
