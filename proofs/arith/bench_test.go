package arith

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkExamples(b *testing.B) {
	for _, e := range examples {
		for slack, verdict := range []Verdict{Refuted, Satisfiable} {
			benchmark(b, e.name+"/"+verdict.String(), example(e.build, int64(slack)))
		}
	}
}

// A program of n instructions has about 2.4n + 2 variables.
func BenchmarkPrograms(b *testing.B) {
	for _, length := range []int{2, 5, 12} {
		random := rand.New(rand.NewPCG(8, 0))
		var open, twins []*system
		for range 500 {
			open, twins = append(open, openProblem(random, length)), append(twins, twinProblem(random, length))
		}
		benchmark(b, fmt.Sprint("open/", length), open...)
		benchmark(b, fmt.Sprint("twin/", length), twins...)
	}
}

func BenchmarkChains(b *testing.B) {
	for _, length := range []int{1000, 10000} {
		benchmark(b, fmt.Sprint("refuted/", length), chain(length, 0))
		benchmark(b, fmt.Sprint("satisfiable/", length), chain(length, 1))
	}
}

func benchmark(b *testing.B, name string, systems ...*system) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			Decide(systems[i%len(systems)].constraints)
		}
	})
}

func BenchmarkEvidence(b *testing.B) {
	constraints := twinProblem(rand.New(rand.NewPCG(9, 0)), 5).constraints
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			Refute(constraints)
		}
	})
	b.Run("check", func(b *testing.B) {
		refutation, _ := Refute(constraints)
		for b.Loop() {
			refutation.Refutes(constraints)
		}
	})
}
