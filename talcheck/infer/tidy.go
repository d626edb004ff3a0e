package infer

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/proofs/derivation"
)

// Tidy returns an inferred code type for people to read: without the facts that
// follow from the rest, or the registers that hold junk.
func Tidy(dialect *formulae.Dialect, f *formulae.Formula, scope []*formulae.Var) *formulae.Formula {
	tidy := *f
	tidy.Parts = slices.Clone(f.Parts)
	switch f.Op {
	case formulae.OpCode, formulae.OpChoice, formulae.OpExists:
		for i, part := range f.Parts {
			tidy.Parts[i] = Tidy(dialect, part, slices.Concat(f.Vars, scope))
		}
	case formulae.OpStar:
		for i, part := range slices.Backward(f.Parts) {
			rest := slices.Delete(slices.Clone(tidy.Parts), i, i+1)
			blank := part.Op == formulae.OpIn && derivation.IsRegister(part.Term) && part.Body().Op == formulae.OpAny
			if blank || part.IsFact() && part.Op <= formulae.OpAligned && follows(dialect, rest, logic.FactOf(part), scope) {
				tidy.Parts = rest
			}
		}
		return formulae.Star(tidy.Parts...)
	}
	return &tidy
}

// follows reports whether the checker would know a fact plainly from some formulae.
func follows(dialect *formulae.Dialect, known []*formulae.Formula, fact logic.Fact, scope []*formulae.Var) bool {
	const fuel = 1 << 40 // the same formulae have been opened within a budget
	memory := logic.NewMemory(dialect)
	memory.Fuel = fuel
	proofs.New(memory.Context) // its solver
	derivation.Normalize(memory.Context, memory.Enter(formulae.Star(known...), scope))
	return memory.Plainly(fact)
}
