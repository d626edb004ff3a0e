package verify_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
)

func TestExactlyTheAcceptedProgramsAreCertified(t *testing.T) {
	certified := 0
	for _, p := range samples(t) {
		verdict, _ := p.Check(t.Context(), talcheck.Options{})
		data, diagnostics, err := p.Certify(t.Context(), talcheck.Options{})
		if err != nil || (data != nil) != (diag.Status(verdict) == diag.Accepted) || diag.Status(diagnostics) != diag.Status(verdict) {
			t.Errorf("%s: Check says %v, and Certify says %v, %v", p.Source.Name, verdict, diagnostics, err)
		}
		if data == nil {
			continue
		}
		// A consumer reads the text for itself.
		if d := refusal(t, read(t, p.Source.Text), data); d.Message != "" {
			t.Errorf("%s: %s", p.Source.Name, d.Message)
		}
		certified++
	}
	if certified < 20 {
		t.Errorf("only %d programs were certified", certified)
	}
}

func generated(t testing.TB, options bench.Options) *talcheck.Program {
	var text strings.Builder
	if _, err := bench.Write(&text, io.Discard, options); err != nil {
		t.Fatal(err)
	}
	return read(t, text.String())
}

func TestGeneratedCode(t *testing.T) {
	for _, options := range []bench.Options{{Instructions: 40_000, Seed: 2}, {Instructions: 3000, Seed: 3, Distinct: true}} {
		p := generated(t, options)
		before := runtime.GOMAXPROCS(4)
		data := certify(t, p)
		runtime.GOMAXPROCS(1)
		again := certify(t, p)
		runtime.GOMAXPROCS(before)
		if !bytes.Equal(data, again) {
			t.Error("the certificate depends on scheduling")
		}
		if len(data) > len(p.Source.Text) {
			t.Errorf("the certificate has %d bytes, and its source %d", len(data), len(p.Source.Text))
		}
		if d := refusal(t, read(t, p.Source.Text), data); d.Message != "" {
			t.Error(d.Message)
		}
	}
}

const small = `machine minikam
def cell(r:N, a:N) = r.a[int]
lemma same: r:N, a:N || cell(r, a) |- r[a[int]]
main:
    immed1 1
    push
    jmp next
next: forall l:N. { sp[S(stack.l)] * stack[more< :: l[int]] }
    pop
    halt
`

func TestDigest(t *testing.T) {
	data := certify(t, read(t, small))
	for _, same := range []string{
		strings.ReplaceAll(small, "\n", "\r\n"),
		"\uFEFF" + small,
		"; café\n" + strings.ReplaceAll(small, "\n", " // a remark\n\n"),
		strings.ReplaceAll(small, "    ", "\t"),
		strings.ReplaceAll(small, " * ", "⊗"),
	} {
		if d := refusal(t, read(t, same), data); d.Message != "" {
			t.Errorf("%q: %s", same, d.Message)
		}
	}
	for _, edit := range [][2]string{{"immed1 1", "immed1 2"}, {"l[int]", "l[bool]"}, {"r.a[int]", "r.a[char]"}, {"r[a[int]]", "top"}, {"next", "last"}, {"pop", "pop\nswap"}} {
		if d := refusal(t, read(t, strings.ReplaceAll(small, edit[0], edit[1])), data); d.Code != diag.OtherProgram {
			t.Errorf("with %q: got %v", edit[1], d)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	p := read(t, small)
	data := certify(t, p)
	for i := range data {
		if d := refusal(t, p, data[:i]); d.Code != diag.Truncated {
			t.Errorf("cut at %d: got %v", i, d)
		}
		want := diag.Altered
		if i < 12 { // the magic number and the version
			want = diag.NotCertificate
		}
		for bit := range 8 {
			altered := bytes.Clone(data)
			altered[i] ^= 1 << bit
			if d := refusal(t, p, altered); d.Code != want {
				t.Errorf("bit %d of byte %d: got %v", bit, i, d)
			}
		}
	}
	if d := refusal(t, p, append(data, '\n')); d.Code != diag.Altered {
		t.Errorf("extended: got %v", d)
	}
	if d := refusal(t, p, []byte(small)); d.Code != diag.NotCertificate {
		t.Errorf("a program: got %v", d)
	}
}

func TestEveryUnitMustBeProved(t *testing.T) {
	p := read(t, small)
	data := certify(t, p)
	for _, unit := range []struct {
		part, record int
		want         string
	}{{1, 0, "lemma same"}, {2, 0, "start at main"}, {2, 1, "main safe"}, {2, 2, "next safe"}} {
		whole := unpack(t, data)[unit.part][unit.record]
		for _, record := range [][]byte{nil, bytes.Repeat([]byte{0, 0}, 20), whole[:len(whole)-1], slices.Concat(whole, []byte{0, 0})} {
			parts := unpack(t, data)
			parts[unit.part][unit.record] = record
			if d := refusal(t, p, forge(p, parts)); d.Code != diag.BadProof || !strings.Contains(d.Message, unit.want) {
				t.Errorf("%s by %v: got %v", unit.want, record, d)
			}
		}
		parts := unpack(t, data)
		parts[unit.part] = slices.Delete(parts[unit.part], unit.record, unit.record+1)
		if d := refusal(t, p, forge(p, parts)); d.Code != diag.BadProof {
			t.Errorf("without %s: got %v", unit.want, d)
		}
	}
}

func TestCancellationProvesNothing(t *testing.T) {
	p := read(t, small)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := verify.Verify(ctx, p.Program, certify(t, p)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDefaultBudgetsAgree(t *testing.T) {
	if verify.DefaultBudget < talcheck.DefaultBudget {
		t.Error("a certificate made with the default budget may not verify with it")
	}
}

func TestNoSearchIsImported(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	// Listing what is allowed keeps out packages that search or infer, whatever their names.
	allowed := []string{
		"formulae", "formulae/pool", "logic", "logic/linear", "semantics/machine",
		"proofs/certificate", "proofs/derivation", "proofs/typing", "talcheck/diag", "talcheck/verify",
	}
	var imported []string
	for path := range strings.FieldsSeq(string(output)) {
		if name, ours := strings.CutPrefix(path, "github.com/talcheck/tal/"); ours {
			if imported = append(imported, name); !slices.Contains(allowed, name) {
				t.Errorf("the verifier imports %s", name)
			}
		}
	}
	if !slices.Contains(imported, "logic") {
		t.Errorf("the kernel is not among %v", imported)
	}
}

func BenchmarkVerify(b *testing.B) {
	p := generated(b, bench.Options{Instructions: 200_000, Seed: 1})
	data := certify(b, p)
	b.ReportAllocs()
	for b.Loop() {
		if d := refusal(b, p, data); d.Message != "" {
			b.Fatal(d.Message)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*p.Instructions()), "ns/instruction")
}
