package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/certificate"
	"github.com/talcheck/tal/proofs/derivation"
	"github.com/talcheck/tal/proofs/typing"
	"github.com/talcheck/tal/semantics/machine"
)

// start is the unit before block 0: the jump from the initial layout to main.
const start = -1

// fuel is a few times what the checker has for so many instructions, because a
// replay also pays for what it reads.
func fuel(budget, instructions int) int { return 3 * (budget + 200*instructions) }

var (
	errOpen  = errors.New("its steps leave the goal open")
	errFault = errors.New("its steps do not give this instruction what it needs")
)

// A failure is a lemma or a block that a certificate does not prove.
type failure struct {
	what  string
	pos   formulae.Pos
	cause error
}

func (f *failure) Unwrap() error { return f.cause }

func (f *failure) Error() string {
	return fmt.Sprintf("the certificate does not prove %s: %v", f.what, f.cause)
}

// catch, when deferred, takes any panic for a refusal. The rules, the typist
// and the decoder all refuse in that way, and no panic leaves anything proved.
func catch(refuse func(cause error)) {
	switch r := recover().(type) {
	case nil:
	case error:
		refuse(r)
	default:
		refuse(errFault)
	}
}

// A replayer replays the records of parts, one after another.
type replayer struct {
	ctx      context.Context
	program  *machine.Program
	budget   int
	inflater certificate.Inflater
	decoder  *certificate.Decoder
	replay   derivation.Replay
	typist   *typing.Typist
}

func newReplayer(ctx context.Context, program *machine.Program, theorems []*logic.Theorem, budget int) *replayer {
	r := &replayer{ctx: ctx, program: program, budget: budget, decoder: certificate.NewDecoder(program), typist: typing.New(program)}
	r.replay = derivation.Replay{Theorems: theorems, Next: r.decoder.Step}
	r.typist.Guide, r.typist.Report = r, func(*typing.Fault) { panic(errFault) }
	r.typist.Allowance = fuel(0, 1)
	return r
}

// Answer implements typing.Guide.
func (r *replayer) Answer(typing.Request) logic.Line { return r.replay.Run() }

// prove requires that goal succeeds in c, with exactly the steps of a record.
func (r *replayer) prove(c *logic.Context, record []byte, block *machine.Block, goal func() bool) (err error) {
	defer catch(func(cause error) { err = cause })
	c.Fuel, c.Solver, r.replay.Context = fuel(r.budget, 0), r.replay.Solve, c
	r.decoder.Start(record, c, block)
	if !goal() {
		return errOpen
	}
	r.decoder.Finish()
	return r.ctx.Err()
}

// lemmas proves each lemma from those before it.
func (r *replayer) lemmas(part certificate.Part) ([]*logic.Theorem, error) {
	records, err := r.inflater.Records(part)
	if err != nil {
		return nil, err
	}
	for i, lemma := range r.program.Lemmas {
		theorem := logic.Prove(r.program.Set.Dialect, lemma.Sequent, func(c *logic.Context) {
			err = r.prove(c, records[i], nil, func() bool {
				r.replay.Run()
				return c.Closed()
			})
		})
		if err != nil || theorem == nil {
			return nil, &failure{"lemma " + lemma.Name, lemma.Pos, cmp.Or(err, errOpen)}
		}
		r.replay.Theorems = append(r.replay.Theorems, theorem)
	}
	return r.replay.Theorems, nil
}

// code proves the units of a part, from the first on.
func (r *replayer) code(part certificate.Part, first int) error {
	records, err := r.inflater.Records(part)
	for i := 0; i < len(records) && err == nil; i++ {
		err = r.unit(first+i, records[i])
	}
	return err
}

func (r *replayer) unit(unit int, record []byte) error {
	switch t := r.typist; {
	case unit == start && r.program.Main >= 0:
		if err := r.prove(t.Context, record, nil, t.Main); err != nil {
			return &failure{"that the machine can start at main", t.At().Pos, err}
		}
	case unit != start && r.program.Blocks[unit].Type != nil && r.program.Blocks[unit].HasCode():
		b := &r.program.Blocks[unit]
		if err := r.prove(t.Context, record, b, func() bool { return r.block(unit) }); err != nil {
			return &failure{b.Name + " safe", t.At().Pos, err}
		}
		t.Arena().Recycle()
	case len(record) > 0:
		return fmt.Errorf("%w: it has steps where there is nothing to prove", certificate.ErrMalformed)
	}
	return nil
}

func (r *replayer) block(block int) bool {
	if r.decoder.Skimmed() {
		return r.typist.Skim(block)
	}
	return r.typist.Block(block)
}
