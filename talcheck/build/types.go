package build

import (
	"maps"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/reader"
)

// A wording is the values that a block's type was given in. Blocks that are given
// the same ones share a type, which spares both the builder and the checker.
type wording struct {
	requires, ensures *formulae.Formula
	stack             formulae.Term
	owner             *formulae.Formula // the type of the block that a local label belongs to
	proc, finite      bool
}

// A heading is what a wording makes of some variables.
type heading struct {
	vars  []*formulae.Var
	block machine.Block
	scope scope
	frame Frame
}

// start opens a block with the heading that was last made of a wording, or else with a new one.
func (b *Builder) start(l Label, w wording, vars []*formulae.Var, create func() *heading) *heading {
	h := b.headings[w]
	if h == nil || !slices.Equal(h.vars, vars) {
		if h = create(); b.faults == nil {
			h.vars, b.headings[w] = slices.Clone(vars), h
		}
	}
	b.open(l, h.block)
	b.scopes[len(b.program.Blocks)-1] = h.scope
	return h
}

// Annotate starts a block that is safe to enter from any memory of the
// precondition, for all values of vars. Here and in every code type, registers
// that are not mentioned are filled in. Unless l is local, it ends any proc.
func (b *Builder) Annotate(l Label, vars []*formulae.Var, precondition *formulae.Formula) {
	w, outer := wording{requires: precondition}, scope{}
	if isLocal(l) && b.owner >= 0 {
		w.owner, outer = b.program.Blocks[b.owner].Type, b.scopes[b.owner]
	}
	b.start(l, w, vars, func() *heading {
		precondition := formulae.Exists(vars, precondition)
		h := &heading{block: machine.Block{Type: b.formula(formulae.Code(precondition), outer)}}
		if h.block.Type == nil {
			h.block.Type = b.program.Set.Entry
		} else if precondition.Op == formulae.OpExists {
			h.scope = scope{slices.Clone(precondition.Vars), h.block.Type.Body().Vars}
		}
		return h
	})
}

// A Signature is a proc's variables and clauses. A nil clause is emp.
type Signature = syntax.Signature

// A Frame is what the calling convention adds to a proc's variables.
type Frame struct {
	// Entry is l, where the stack pointer starts.
	Entry formulae.Term
	// Return is the code type of the return address.
	Return *formulae.Formula
	// Kept is the caller's memory, f.
	Kept *formulae.Formula
	// Saved has the type of each callee-saved register that no clause mentions.
	Saved map[machine.Register]*formulae.Formula
}

// Proc starts a proc, which lasts until the next proc or annotated label without a dot.
func (b *Builder) Proc(l Label, signature Signature) Frame {
	w := wording{requires: signature.Requires, ensures: signature.Ensures, proc: true}
	if signature.Stack != nil {
		w.stack, w.finite = *signature.Stack, true
	}
	if isLocal(l) {
		delete(b.headings, w) // so that the fault is found
	}
	frame := b.start(l, w, signature.Vars, func() *heading { return b.procHeading(l, signature) }).frame
	frame.Saved = maps.Clone(frame.Saved)
	return frame
}

func (b *Builder) procHeading(l Label, signature Signature) *heading {
	h := &heading{block: b.procBlock(l, signature), frame: Frame{Return: formulae.Any, Kept: formulae.Emp, Saved: map[machine.Register]*formulae.Formula{}}}
	if h.block.Contract == nil {
		return h
	}
	vars := h.block.Type.Body().Vars
	hidden := vars[:len(vars)-len(signature.Vars)]
	h.scope = scope{slices.Concat(hidden, signature.Vars), vars}
	h.frame.Entry, h.frame.Kept, h.frame.Return = vars[0].Term(), formulae.Variable(vars[1]), talcheck.ReturnType(&h.block)
	b.adopt(h.frame.Return)
	for _, v := range hidden[2:] {
		r := slices.IndexFunc(b.dialect.Registers, func(r *formulae.Var) bool { return v.Name == "saved_"+r.Name })
		h.frame.Saved[machine.Register(r)] = formulae.Variable(v)
	}
	return h
}

// procBlock returns a proc's first block, which lacks a contract if it is faulty.
func (b *Builder) procBlock(l Label, s Signature) (block machine.Block) {
	block = machine.Block{Proc: true, Type: b.program.Set.Entry}
	if b.program.Set.Convention == nil || isLocal(l) {
		b.fail(diag.Misplaced, "a proc needs a machine with a calling convention, and a name without a dot")
		return block
	}
	stack := formulae.Emp
	if s.Stack != nil {
		stack = formulae.Compare(formulae.Number(0), formulae.OpLessEqual, *s.Stack)
	}
	whole := b.formula(formulae.Exists(s.Vars, formulae.Star(orEmp(s.Requires), orEmp(s.Ensures), stack)), scope{})
	if whole == nil {
		return block
	}
	if s.Vars = whole.Vars; s.Vars != nil {
		whole = whole.Body()
	}
	s.Requires, s.Ensures = whole.Parts[0], whole.Parts[1]
	if s.Stack != nil {
		s.Stack = &whole.Parts[2].Parts[1].Term
	}
	b.attempt(func() {
		block.Type = reader.ProcType(b.program.Set, s)
		block.Contract = &machine.Contract{Requires: s.Requires, Ensures: s.Ensures, Stack: s.Stack}
	})
	return block
}

func orEmp(f *formulae.Formula) *formulae.Formula {
	if f == nil {
		return formulae.Emp
	}
	return f
}
