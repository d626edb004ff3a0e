package talcheck

import (
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/proofs/certificate"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
)

func TestAddedAnnotations(t *testing.T) {
	// The two annotations of f share one formula, and .loop mentions its variables.
	const text = `machine minikam
twin: forall l:N, t:T. { sp[S(stack.l)] * stack[more< :: l[t]] * acc1[int] }
    halt
f: forall l:N, t:T. { sp[S(stack.l)] * stack[more< :: l[t]] * acc1[int] }
.loop: forall n:I. { sp[S(stack.l)] * stack[more< :: l[t]] * acc1[S(n)] }
    bz .done
    immed2 1
    sub
    jmp .loop
.done:
    halt
`
	const loop = 2
	annotated, diagnostics := Read(t.Context(), diag.NewSource("loop.tal", []byte(text)))
	if annotated == nil {
		t.Fatal(diagnostics)
	}
	with := func(codeType *formulae.Formula) *Program {
		code := *annotated.Program
		code.Blocks = slices.Clone(code.Blocks)
		code.Blocks[loop].Type = codeType
		return &Program{Program: &code, Source: annotated.Source}
	}
	written := with(nil)
	data, diagnostics, err := written.certify(t.Context(), annotated, Options{})
	if data == nil {
		t.Fatal(diagnostics, err)
	}
	if refusals, err := verify.Verify(t.Context(), written.Program, data); len(refusals) > 0 || err != nil || written.Blocks[loop].Type != nil {
		t.Fatal(refusals, err)
	}

	// A certificate cannot replace an annotation, even by the same one.
	file, _ := certificate.Open(data)
	var parts [][][]byte
	for _, part := range []certificate.Part{file.Annotations, file.Lemmas, file.Code[0]} {
		records, _ := new(certificate.Inflater).Records(part)
		parts = append(parts, records)
	}
	refusals, _ := verify.Verify(t.Context(), annotated.Program, certificate.Pack(certificate.Digest(annotated.Program), parts))
	if len(refusals) != 1 || !strings.Contains(refusals[0].Message, "has an annotation") {
		t.Errorf("replacing an annotation: got %v", refusals)
	}

	// The block that it annotates must be proved too.
	parts[2][1+loop] = nil
	refusals, _ = verify.Verify(t.Context(), written.Program, certificate.Pack(file.Program, parts))
	if len(refusals) != 1 || !strings.Contains(refusals[0].Message, ".loop safe") {
		t.Errorf("leaving out the block: got %v", refusals)
	}

	if data, _, _ := written.certify(t.Context(), with(formulae.Code(formulae.False)), Options{}); data != nil {
		t.Error("an annotation that does not hold is certified")
	}
}
