package build

import (
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// scope returns the variables that a hint here may mention.
func (b *Builder) scope() scope { return b.scopes[b.owner].and(b.scopes[len(b.program.Blocks)-1]) }

func (b *Builder) hint(h machine.Hint) {
	b.add(&machine.Instruction{Opcode: machine.OpHint, Immediate: int64(len(b.program.Hints)), Base: machine.NoRegister, Index: machine.NoRegister})
	b.program.Hints = append(b.program.Hints, h)
}

// Assert asks the checker to prove f here, and to go on from f.
func (b *Builder) Assert(f *formulae.Formula) {
	if typ := b.formula(formulae.Code(f), b.scope()); typ != nil {
		b.hint(machine.Hint{Kind: machine.Assert, Formula: typ.Body()})
	}
}

// Fold asks the checker to replace a definition's body by this call of it.
func (b *Builder) Fold(call *formulae.Formula) { b.folding(machine.Fold, call) }

// Unfold asks the checker to replace this call by its definition's body.
func (b *Builder) Unfold(call *formulae.Formula) { b.folding(machine.Unfold, call) }

func (b *Builder) folding(kind machine.HintKind, call *formulae.Formula) {
	if call = b.formula(call, b.scope()); call != nil && call.Op != formulae.OpCall {
		b.fail(diag.WrongKind, "only the use of a definition can be folded or unfolded")
	}
	b.hint(machine.Hint{Kind: kind, Formula: call})
}

// Share turns the cells that a register points at into shared ones of these types.
func (b *Builder) Share(r machine.Register, types ...*formulae.Formula) {
	if int(r) >= len(b.dialect.Registers) {
		b.fail(diag.BadOperands, "there is no such register")
		return
	}
	ref := &formulae.Formula{Op: formulae.OpRef, Term: b.dialect.Registers[r].Term(), Parts: types}
	b.hint(machine.Hint{Kind: machine.Share, Formula: b.formula(ref, b.scope())})
}

// A Witness says what a variable of a label's annotation stands for.
type Witness = machine.Witness

// EmitWith adds a jump or a call to a label, with witnesses for some of its variables.
func (b *Builder) EmitWith(jump machine.Draft, witnesses ...Witness) {
	hint := machine.Hint{Kind: machine.Instantiate}
	for i, w := range witnesses {
		if w.Var == nil || slices.ContainsFunc(witnesses[:i], func(earlier Witness) bool { return earlier.Var == w.Var }) {
			b.fail(diag.WrongArguments, "each witness needs a variable of its own")
			continue
		}
		b.attempt(func() { hint.Witnesses = append(hint.Witnesses, Witness{Var: w.Var, Arg: b.witness(w, b.scope())}) })
	}
	if len(witnesses) > 0 {
		if jump.Err == nil && !jump.Instruction.HasLabel() {
			b.fail(diag.BadOperands, "witnesses go with a jump or a call to a label")
		}
		b.hint(hint)
	}
	b.Emit(jump)
}

// checkWitnesses ties an instruction's witnesses, if it has any, to its target's variables.
func (b *Builder) checkWitnesses(before []machine.Instruction, target int) {
	if len(before) == 0 || before[len(before)-1].Opcode != machine.OpHint {
		return
	}
	witnesses, s := b.program.Hints[before[len(before)-1].Immediate].Witnesses, b.scopes[target]
	for i, w := range witnesses {
		if n := slices.Index(s.given, w.Var); n >= 0 {
			witnesses[i].Var = s.own[n]
		} else {
			b.fail(diag.UnknownName, "the target has no variable %q", w.Var.Name)
		}
	}
}

// Lemma adds a sequent that the checker must prove, and may then use.
func (b *Builder) Lemma(name string, s formulae.Sequent) {
	whole := b.formula(formulae.Forall(s.Vars, formulae.Wand(orEmp(s.Left), s.Right)), scope{})
	if whole == nil {
		return
	}
	if s.Vars = whole.Vars; s.Vars != nil {
		whole = whole.Body()
	}
	s.Left, s.Right = whole.Parts[0], whole.Parts[1]
	b.program.Lemmas = append(b.program.Lemmas, machine.Lemma{Name: name, Pos: b.pos, Sequent: s})
}
