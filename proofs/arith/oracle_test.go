package arith

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/talcheck/tal/logic/linear"
)

// An oracle's answers are those of a fresh query, whatever it was asked before.
func TestOracleAgreesWithDecide(t *testing.T) {
	const variables = 4
	random := rand.New(rand.NewPCG(5, 5))
	var o Oracle
	answers := map[bool]int{}
	for range 300 {
		constraints := denseProblem(random, variables, 6).constraints
		o.Load(constraints, variables)
		for range 20 {
			question := Sum{Constant: random.Int64N(40) - 10}
			negative := linear.Constraint{Constant: big.NewInt(-1 - question.Constant)}
			for _, v := range random.Perm(variables)[:2] {
				factor := [...]int64{-3, -1, 1, 2}[random.IntN(4)]
				question.Terms, negative.Terms = append(question.Terms, Term{v, factor}), append(negative.Terms, linear.Term{Var: v, Factor: big.NewInt(-factor)})
			}
			got, want := o.NotNegative(question), Decide(append(slices.Clip(constraints), negative)) == Refuted
			if answers[got]++; got != want {
				t.Fatalf("%v is never negative: got %v, for\n%s", question, got, show(constraints))
			}
		}
	}
	if answers[true] < 500 || answers[false] < 500 {
		t.Errorf("the answers are lopsided: %v", answers)
	}
}
