package certificate

import (
	"encoding/binary"
	"math/big"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/logic/linear"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/semantics/machine"
)

// partSize is the number of bytes at which a part of the code is closed.
const partSize = 256 << 10

// A Writer collects the proofs of a program's units: its lemmas, the jump to
// main, and its blocks, numbered in that order.
type Writer struct {
	names
	written *machine.Program
	units   [][]byte

	paramOf    map[*formulae.Var]int               // the number of the definition
	binderOf   map[*formulae.Var]*formulae.Formula // the annotation
	blocksWith map[*formulae.Formula][]int         // blocks that are annotated alike share a formula
}

// NewWriter returns a writer for a program as it is written, given the copy
// that is being checked, in which more blocks may have annotations.
func NewWriter(written, checked *machine.Program) *Writer {
	w := &Writer{
		names: namesOf(checked), written: written, units: make([][]byte, len(checked.Lemmas)+1+len(checked.Blocks)),
		paramOf:  map[*formulae.Var]int{},
		binderOf: map[*formulae.Var]*formulae.Formula{}, blocksWith: map[*formulae.Formula][]int{},
	}
	for i, def := range w.defs {
		for _, param := range def.Params {
			w.paramOf[param] = i
		}
	}
	for i := range written.Blocks {
		b := &written.Blocks[i]
		if _, vars := precondition(b); vars != nil {
			if w.blocksWith[b.Type] = append(w.blocksWith[b.Type], i); len(w.blocksWith[b.Type]) == 1 {
				for _, v := range vars {
					w.binderOf[v] = b.Type
				}
			}
		}
	}
	return w
}

// Record encodes the steps that proved a unit in c. Goroutines may record
// different units at once.
func (w *Writer) Record(unit int, c *logic.Context, steps []derivation.Step) {
	e := encoder{Writer: w, data: make([]byte, 0, 8*len(steps)), given: c.Given(), block: unit - len(w.program.Lemmas) - 1}
	if e.block >= 0 {
		e.quoted, _ = precondition(&w.program.Blocks[e.block])
	}
	for i := range steps {
		e.step(&steps[i])
	}
	w.units[unit] = e.data
}

// Bytes returns the certificate.
func (w *Writer) Bytes() []byte {
	var annotations [][]byte
	for i, b := range w.program.Blocks {
		if b.Type != nil && w.written.Blocks[i].Type == nil {
			e := encoder{Writer: w, block: i}
			e.numbers(i)
			e.formula(b.Type)
			annotations = append(annotations, e.data)
		}
	}
	first, size := len(w.program.Lemmas), 0
	parts := [][][]byte{annotations, w.units[:first]}
	for i := first; i < len(w.units); i++ {
		if size += len(w.units[i]) + 1; size >= partSize || i == len(w.units)-1 {
			parts, first, size = append(parts, w.units[first:i+1]), i+1, 0
		}
	}
	return Pack(Digest(w.written), parts)
}

// An encoder writes one record.
type encoder struct {
	*Writer
	data         []byte
	block        int
	given, bound []*formulae.Var
	strangers    map[*formulae.Var]int
	quoted       *formulae.Formula
	paths        map[*formulae.Formula][]int // to the parts of quoted
}

func (e *encoder) step(s *derivation.Step) {
	fields := choiceFields(s.Lines, s.N, s.Witnesses) | bit(s.Line != 0)*hasLine | bit(len(s.Plan) > 0)*hasPlan |
		bit(s.Term != formulae.Term{})*hasTerm | bit(s.Evidence != nil)*hasEvidence |
		bit(s.Formula != nil)*hasFormula | bit(s.Fact != logic.Fact{})*hasFact
	e.numbers(int(s.Rule), fields)
	if fields&hasLine != 0 {
		e.numbers(int(s.Line))
	}
	e.choices(s.Lines, s.N, s.Witnesses)
	if fields&hasPlan != 0 {
		e.numbers(len(s.Plan))
		for _, move := range s.Plan {
			e.numbers(int(move.Rule)<<4 | choiceFields(move.Lines, move.Arm, move.Witnesses))
			e.choices(move.Lines, move.Arm, move.Witnesses)
		}
	}
	if fields&hasTerm != 0 {
		e.term(s.Term)
	}
	if fields&hasEvidence != 0 {
		e.evidence(s.Evidence)
	}
	if fields&hasFormula != 0 {
		e.formula(s.Formula)
	}
	if s.Fact.Op == formulae.OpAligned {
		e.formula(formulae.Aligned(s.Fact.A, s.Fact.B.Offset))
	} else if fields&hasFact != 0 {
		e.formula(formulae.Compare(s.Fact.A, s.Fact.Op, s.Fact.B))
	}
}

func choiceFields(lines []logic.Line, n int, witnesses []formulae.Arg) int {
	return bit(len(lines) > 0)*hasLines | bit(n != 0)*hasN | bit(len(witnesses) > 0)*hasWitnesses
}

func (e *encoder) choices(lines []logic.Line, n int, witnesses []formulae.Arg) {
	if len(lines) > 0 {
		e.numbers(len(lines))
	}
	for _, l := range lines {
		e.numbers(int(l))
	}
	if n != 0 {
		e.signed(int64(n))
	}
	if len(witnesses) > 0 {
		e.numbers(len(witnesses))
	}
	for _, w := range witnesses {
		if w.Formula != nil {
			e.formula(w.Formula)
		} else {
			e.numbers(int(formulae.OpTerm))
			e.term(w.Term)
		}
	}
}

func (e *encoder) evidence(r *linear.Refutation) {
	e.numbers(len(r.Steps))
	for _, s := range r.Steps {
		switch e.numbers(int(s.Rule)); s.Rule {
		case linear.Combine:
			e.big(s.Divisor)
			e.numbers(len(s.Sum))
			for _, m := range s.Sum {
				e.numbers(m.Fact)
				e.big(m.Factor)
			}
		case linear.Split:
			e.big(s.Constant)
			e.numbers(len(s.Terms))
			for _, t := range s.Terms {
				e.numbers(t.Var)
				e.big(t.Factor)
			}
		case linear.Separate:
			e.numbers(s.Fact)
		}
	}
}

func (e *encoder) big(n *big.Int) {
	magnitude := n.Bytes()
	e.numbers(2*len(magnitude) + bit(n.Sign() < 0))
	e.data = append(e.data, magnitude...)
}

func (e *encoder) numbers(numbers ...int) {
	for _, n := range numbers {
		e.data = binary.AppendUvarint(e.data, uint64(n))
	}
}

func (e *encoder) signed(n int64) { e.data = binary.AppendVarint(e.data, n) }
