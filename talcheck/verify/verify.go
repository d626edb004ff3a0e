// Package verify checks that a certificate proves a program safe. It replays
// the certificate's choices through the instruction definitions and the kernel,
// and neither searches nor infers.
//
// What must be proved comes from the program alone: each lemma, the jump from
// the initial layout to main, and each annotated block.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/certificate"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// DefaultBudget suffices for what is certified within the checker's default budget.
const DefaultBudget = 10_000_000

// Verify returns no diagnostic if the certificate proves the program safe, and
// else one that says why not. With an error, which is the context's, nothing
// has been proved.
func Verify(ctx context.Context, program *machine.Program, certificate []byte) ([]diag.Diagnostic, error) {
	return Within(ctx, DefaultBudget, program, certificate)
}

// Within is like Verify, for a certificate that was made with another budget.
func Within(ctx context.Context, budget int, program *machine.Program, data []byte) ([]diag.Diagnostic, error) {
	err := verify(ctx, min(budget, math.MaxInt/8), program, data)
	if err == nil || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return []diag.Diagnostic{diagnose(err)}, nil
}

var errOtherProgram = errors.New("the certificate was made for another program")

func verify(ctx context.Context, budget int, written *machine.Program, data []byte) error {
	file, err := certificate.Open(data)
	if err != nil {
		return err
	}
	if file.Program != certificate.Digest(written) {
		return errOtherProgram
	}
	firsts := []int{start} // the unit that each part of the code begins with
	for i, part := range file.Code {
		firsts = append(firsts, firsts[i]+part.Count)
	}
	if file.Annotations.Count > len(written.Blocks) || file.Lemmas.Count != len(written.Lemmas) || firsts[len(file.Code)] != len(written.Blocks) {
		return fmt.Errorf("%w: it does not have one record for each lemma and block", certificate.ErrMalformed)
	}
	program, err := annotate(written, file.Annotations, budget)
	if err != nil {
		return err
	}
	theorems, err := newReplayer(ctx, program, nil, budget).lemmas(file.Lemmas)
	if err != nil {
		return err
	}

	// Parts are taken in order, and each that is taken is finished, so the
	// first failure does not depend on scheduling.
	failures := make([]error, len(file.Code))
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(file.Code)) {
		workers.Go(func() {
			r := newReplayer(ctx, program, theorems, budget)
			for !failed.Load() {
				i := int(next.Add(1)) - 1
				if i >= len(file.Code) {
					return
				}
				if failures[i] = r.code(file.Code[i], firsts[i]); failures[i] != nil {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(failures...)
}

// annotate returns the program with the annotations that a certificate adds.
// They are claims like those in the text, and are proved like them.
func annotate(written *machine.Program, part certificate.Part, budget int) (_ *machine.Program, err error) {
	defer catch(func(cause error) { err = cause })
	records, err := new(certificate.Inflater).Records(part)
	if err != nil || len(records) == 0 {
		return written, err
	}
	program := *written
	program.Blocks = slices.Clone(written.Blocks)
	decoder, c := certificate.NewDecoder(written), logic.NewMemory(written.Set.Dialect).Context
	c.Fuel = fuel(budget, 10*len(records))
	for _, record := range records {
		block, codeType := decoder.Annotation(record, c)
		program.Blocks[block].Type = codeType
	}
	return &program, nil
}

func diagnose(err error) diag.Diagnostic {
	d := diag.Diagnostic{Code: diag.BadProof, Message: err.Error(), Fix: "make a new one with talcheck certify"}
	if failure, ok := errors.AsType[*failure](err); ok {
		d.Pos = failure.pos
	}
	switch {
	case errors.Is(err, certificate.ErrNotCertificate), errors.Is(err, certificate.ErrVersion):
		d.Code = diag.NotCertificate
	case errors.Is(err, certificate.ErrTruncated):
		d.Code = diag.Truncated
	case errors.Is(err, certificate.ErrAltered):
		d.Code = diag.Altered
	case errors.Is(err, errOtherProgram):
		d.Code = diag.OtherProgram
	case errors.Is(err, logic.ErrFuel):
		d.Fix = "give verify the --budget that certify had"
	}
	return d
}
