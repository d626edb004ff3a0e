package slcomp

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/talcheck/tal/proofs"
	"github.com/talcheck/tal/talcheck/diag"
)

// prelude declares records with a link, a back link and a number, and many
// kinds of segment. EMP and NIL are abbreviations.
const prelude = `(set-logic QF_SHIDLIA)
(declare-sort Ref 0)
(declare-datatypes ((Node 0)) (((node (next Ref) (prev Ref) (data Int)))))
(declare-heap (Ref Node))
(define-fun link ((x Ref) (y Ref)) Bool (exists ((p Ref) (n Int)) (pto x (node y p n))))
(define-fun-rec path ((x Ref) (y Ref)) Bool
  (or (and (= x y) EMP) (exists ((u Ref)) (and (distinct x y) (sep (link x u) (path u y))))))
(define-fun-rec seg ((x Ref) (y Ref)) Bool (or (and (= x y) EMP) (exists ((u Ref)) (sep (link x u) (seg u y)))))
(define-fun-rec ges ((x Ref) (y Ref)) Bool (or (and (= x y) EMP) (exists ((u Ref)) (sep (ges x u) (link u y)))))
(define-funs-rec ((even ((x Ref) (y Ref)) Bool) (odd ((x Ref) (y Ref)) Bool))
  ((or (and (= x y) EMP) (exists ((u Ref)) (sep (link x u) (odd u y))))
   (exists ((u Ref)) (sep (link x u) (even u y)))))
(define-fun-rec sized ((x Ref) (y Ref) (n Int)) Bool
  (or (and (= x y) (= n 0) EMP) (exists ((u Ref)) (sep (link x u) (sized u y (- n 1))))))
(define-fun-rec sorted ((x Ref) (y Ref) (low Int) (high Int)) Bool
  (or (and (= low high) (pto x (node y NIL low)))
      (exists ((u Ref) (n Int)) (and (<= low n) (sep (pto x (node u NIL low)) (sorted u y n high))))))
(define-fun-rec both ((x Ref) (p Ref) (last Ref) (y Ref)) Bool
  (or (and (= x y) (= last p) EMP)
      (exists ((u Ref)) (and (distinct x y) (distinct last p) (sep (pto x (node u p 0)) (both u x last y))))))
(declare-const a Ref) (declare-const b Ref) (declare-const c Ref) (declare-const d Ref)
(declare-const i Int) (declare-const j Int) (declare-const k Int) (declare-const m Int)
`

var abbreviations = strings.NewReplacer("EMP", "(_ emp Ref Node)", "NIL", "(as nil Ref)")

func entailment(left, right string) string {
	return abbreviations.Replace(fmt.Sprintf("%s(assert %s)\n(assert (not %s))\n(check-sat)\n", prelude, left, right))
}

func solve(t testing.TB, text string) (Answer, []diag.Diagnostic) {
	return Solve(t.Context(), diag.NewSource("problem.smt2", []byte(text)))
}

func TestEntailments(t *testing.T) {
	tests := []struct {
		left, right string
		want        Answer
	}{
		{"(sep (seg a b) (seg b c))", "(seg a c)", Unsat},
		{"(sep (path a b) (path b c))", "(path a c)", Sat},
		{"(sep (path a b) (path b NIL))", "(path a NIL)", Unsat},
		{"(sep (path a b) (path b c) (path c NIL))", "(sep (path a c) (path c NIL))", Unsat},
		{"(seg a b)", "(path a b)", Sat},
		{"(ges a b)", "(seg a b)", Unsat},
		{"(sep (seg a b) (ges b c))", "(ges a c)", Unsat},
		{"(sep (odd a b) (odd b c))", "(even a c)", Unsat},
		{"(sep (odd a b) (even b c))", "(even a c)", Sat},
		{"(seg a b)", "(or (even a b) (odd a b))", Unsat},
		{"(and (distinct a b) (seg a b))", "(exists ((u Ref)) (sep (seg a u) (link u b)))", Unsat},
		{"(sep (sized a b i) (sized b c j))", "(sized a c (+ i j))", Unsat},
		{"(sep (sized a b i) (sized b c j))", "(sized a c (* 2 i))", Sat},
		{"(sized a b i)", "(and (>= i 0) (seg a b))", Unsat},
		{"(and (<= j k) (sep (sorted a b i j) (sorted b c k m)))", "(sorted a c i m)", Unsat},
		{"(sep (sorted a b i j) (sorted b c k m))", "(sorted a c i m)", Sat},
		{"(sep (both a NIL b c) (both c b d NIL))", "(both a NIL d NIL)", Unsat},

		// What the translation must keep.
		{"(link a b)", "(distinct a NIL)", Unsat},
		{"(sep (link a c) (link b c))", "(not (= a b))", Unsat},
		{"(link a b)", "(distinct a b)", Sat},
		{"(sep (link a b) (link a c))", "false", Unsat},
		{"(= a b)", "EMP", Unknown}, // it is sat, in a heap that no cell of the left side suggests
		{"(link a b)", "EMP", Sat},
		{"(link a b)", "(sep (= a a) EMP)", Unsat},
		{"(and (= a b) (link a c))", "(= b a)", Unsat},
		{"(and (or (= a b) (= a c)) (link a d))", "(link b d)", Sat},
		{"(and (distinct a b c) EMP)", "(distinct a c)", Unsat},
		{"(and (< i j k) EMP)", "(> k (+ i 1))", Unsat},
		{"(exists ((a Ref)) (link a b))", "(link a b)", Sat},
		{"(pto a (node b c i))", "(< (- i 1) 9223372036854775806)", Unknown}, // it is sat: Int has no bounds
	}
	for _, test := range tests {
		if got, _ := solve(t, entailment(test.left, test.right)); got != test.want {
			t.Errorf("%s |- %s is %s, want %s", test.left, test.right, got, test.want)
		}
	}
}

func TestScripts(t *testing.T) {
	const two = "(declare-sort A 0) (declare-sort B 0) (declare-heap (A B) (B A)) (declare-const a A) (declare-fun b () B)"
	tests := []struct {
		text string
		want Answer
		code diag.Code
	}{
		{"(check-sat)", Sat, diag.Code{}},
		{"(set-info :status sat) (check-sat) (assert false) (check-sat)", Unsat, diag.Code{}},
		{"(set-info :status unsat) (check-sat) (assert false)", Sat, diag.Code{}},
		{"(check-sat) (exit) (assert false) (check-sat)", Sat, diag.Code{}},
		{"\uFEFF; (\r\n(set-info :source |)\n\"|) (echo \"(\") (assert false) (check-sat)", Unsat, diag.Code{}},
		{two + "(assert (sep (pto a b) (pto b a))) (check-sat)", Sat, diag.Code{}},
		{two + "(assert (= a b)) (check-sat)", Unknown, diag.MalformedProblem},
		{two + "(assert (wand (pto a b) false)) (check-sat)", Unknown, diag.UnsupportedProblem},
		{two + "(assert (sep (not (pto a b)) true)) (check-sat)", Unknown, diag.UnsupportedProblem},
		{two + "(push 1) (assert false) (pop 1) (check-sat)", Unknown, diag.UnsupportedProblem},
		{"(assert (< 9223372036854775807 (+ 9223372036854775807 1))) (check-sat)", Unknown, diag.HugeConstant},
		{"\x7fELF\x00", Unknown, diag.NotText},
		{two + "(assert (distinct" + strings.Repeat(" a", 1000) + ")) (check-sat)", Unknown, diag.UnsupportedProblem},
		{"", Unknown, diag.MalformedProblem},
		{"(check-sat", Unknown, diag.MalformedProblem},
		{"(check-sat))", Unknown, diag.MalformedProblem},
		{strings.Repeat("(", maxNesting+1), Unknown, diag.UnsupportedProblem},
	}
	for _, test := range tests {
		var code diag.Code
		got, diagnostics := solve(t, test.text)
		if len(diagnostics) > 0 {
			code = diagnostics[0].Code
		}
		if got != test.want || code != test.code {
			t.Errorf("%q is %s %s, want %s %s", test.text, got, code, test.want, test.code)
		}
	}
}

// The prover and the evaluator share nothing but the translation, so each judges the other.
func TestNoProblemIsBothProvedAndRefuted(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	kind := func() string { return pick("link", "path", "seg", "seg", "ges", "even", "odd") }
	proved, refuted := 0, 0
	const problems = 150
	for range problems {
		middle, end := pick("b", "b", "b", "c"), pick("c", "c", "a", "NIL")
		left := fmt.Sprintf("(sep (%s a b) (%s %s %s))", kind(), kind(), middle, end)
		right := fmt.Sprintf("(%s a %s)", kind(), end)
		sequent, variables := translate(entailment(left, right))
		theorem, _ := prove(sequent, 50_000, (*proofs.Prover).ProveByInduction)
		switch found := newSampler(sequent, variables).refutes(t.Context(), 20_000); {
		case theorem != nil && found:
			t.Errorf("%s |- %s is proved and refuted", left, right)
		case theorem != nil:
			proved++
		case found:
			refuted++
		}
	}
	if proved < problems/8 || proved+refuted < problems*9/10 {
		t.Errorf("only %d of %d problems are proved, and %d refuted", proved, problems, refuted)
	}
}

// The competition's problems are not part of the project, so this test needs a copy beside it.
func TestCompetition(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/cases/slcomp/*/*.smt2")
	if len(paths) == 0 {
		t.Skip("no SL-COMP problems are at hand")
	}
	status := regexp.MustCompile(`\(set-info :status (\w+)\)`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := solve(t, status.ReplaceAllString(string(text), "")); string(got) != string(status.FindSubmatch(text)[1]) {
			t.Errorf("%s is %s", path, got)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got, _ := Solve(ctx, diag.NewSource("problem.smt2", []byte("(assert false) (check-sat)"))); got != Unknown {
		t.Errorf("a cancelled problem is %s", got)
	}
}

func FuzzSolve(f *testing.F) {
	f.Add(entailment("(sep (sized a b i) (both b NIL c d))", "(seg a d)"))
	f.Add("(declare-sort A 0) (declare-heap (A Int)) (declare-const a A) (assert (or (pto a (- 1)) (not (= a (as nil A))))) (check-sat)")
	f.Add("(declare-sort A 0) (define-fun-rec p ((x A)) Bool (p x)) (declare-fun |a b| () A) (assert (p |a b|)) (check-sat)")
	f.Fuzz(func(t *testing.T, text string) {
		if answer, diagnostics := solve(t, text); (answer == Unknown) != (len(diagnostics) == 1) {
			t.Errorf("the answer is %s, with %d diagnostics", answer, len(diagnostics))
		}
	})
}

func TestAThousandCells(t *testing.T) {
	head, cells := "(declare-sort A 0) (declare-heap (A A))", []string{}
	for i := range 1000 {
		head, cells = head+fmt.Sprintf("(declare-const x%d A)", i), append(cells, fmt.Sprintf("(pto x%d x%d)", i, i/2))
	}
	for lost, want := range []Answer{Unsat, Sat} {
		text := fmt.Sprintf("%s (assert (sep %s)) (assert (not (sep %s))) (check-sat)", head, strings.Join(cells, " "), strings.Join(cells[lost:], " "))
		if got, _ := solve(t, text); got != want {
			t.Errorf("with %d lost: got %s, want %s", lost, got, want)
		}
	}
}
