package arith

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/logic/linear"
)

// checked returns the verdict on the constraints, having checked its evidence.
func checked(t *testing.T, constraints []linear.Constraint) Verdict {
	t.Helper()
	refutation, verdict := Refute(constraints)
	if verdict == Refuted && !refutation.Refutes(constraints) {
		t.Fatalf("the kernel refuses the refutation of\n%s", show(constraints))
	}
	if verdict == Satisfiable {
		if solution, _ := Solve(constraints); !satisfies(solution, constraints) {
			t.Fatalf("%v is no solution of\n%s", solution, show(constraints))
		}
	}
	return verdict
}

func expect(t *testing.T, constraints []linear.Constraint, want Verdict) {
	t.Helper()
	if got := checked(t, constraints); got != want {
		t.Fatalf("got %v, want %v, for\n%s", got, want, show(constraints))
	}
}

// Each example is refuted when built with slack 0, and satisfiable with slack 1.
var examples = []struct {
	name  string
	build func(s *system, slack sum)
}{
	{"constant", func(s *system, slack sum) { s.less(number(0), slack) }},
	{"constant disequality", func(s *system, slack sum) { x := s.free(); s.differ(x, x.plus(slack)) }},
	{"parity", func(s *system, slack sum) { s.equal(s.free().times(2).plus(slack), s.free().times(2).plus(number(1))) }},
	{"cycle", func(s *system, slack sum) {
		x, y := s.word(new(big.Int)), s.word(new(big.Int))
		s.less(x, y)
		s.atMost(y, x.plus(slack))
	}},
	{"increment", func(s *system, slack sum) {
		i, n := s.word(new(big.Int)), s.word(new(big.Int))
		s.less(i, n.plus(slack))
		s.atMost(s.wrap(i.plus(number(1))), i)
	}},
	{"stride", func(s *system, slack sum) {
		i, n := s.free().times(8), s.free().times(8)
		s.differ(i, n)
		s.atMost(i, n)
		s.less(n, i.plus(number(8)).plus(slack))
	}},
	{"pointer equality", func(s *system, slack sum) {
		i, n := s.free(), s.free()
		s.within(number(0), i, n.plus(number(1)))
		s.less(n, constant(power(54)).plus(slack.scaled(power(61))))
		s.equal(i.minus(n).times(8), s.free().scaled(power(64)))
		s.differ(i, n)
	}},
	{"alignment", func(s *system, slack sum) {
		l := s.free()
		s.equal(l.plus(number(8)), s.free().times(16))
		s.equal(l.minus(number(24)).plus(slack), s.free().times(16).plus(s.within(number(1), s.free(), number(16))))
	}},
	{"weaker alignment", func(s *system, slack sum) {
		x := s.free()
		s.equal(x, s.free().times(16))
		s.equal(x, s.free().times(8).plus(s.within(number(1), s.free(), number(8).plus(slack))))
	}},
	{"unsigned guard", func(s *system, slack sum) {
		i, n := s.word(new(big.Int)), s.word(new(big.Int))
		s.atMost(number(0), n.plus(slack))
		s.equal(s.negative(s.unsigned(i).minus(s.unsigned(n))), number(1))
		s.less(i, number(0))
	}},
	{"midpoint", func(s *system, slack sum) {
		low, high := s.word(new(big.Int)), s.word(new(big.Int))
		s.within(number(0), low, high.plus(slack))
		middle, _ := s.divide(s.unsigned(s.wrap(low.plus(high))), big.NewInt(2))
		s.atMost(high, middle)
	}},
	{"odd multiplier is one to one", func(s *system, slack sum) {
		x, y := s.word(new(big.Int)), s.word(new(big.Int))
		const golden = -0x61c8864680b583eb
		s.equal(s.wrap(x.times(golden)), s.wrap(y.times(golden).plus(slack)))
		s.differ(x, y)
	}},
	{"division by multiplication", func(s *system, slack sum) {
		x := s.within(number(0), s.free(), constant(power(32)).plus(slack.scaled(power(40))))
		product, _ := s.divide(x.times(0xcccccccd), power(35))
		quotient, _ := s.divide(x, big.NewInt(10))
		s.differ(product, quotient)
	}},
	{"unbounded prism", func(s *system, slack sum) {
		z := s.free()
		x, y := s.free().minus(z.times(3)), s.free().plus(z.times(5))
		s.within(number(27), x.times(11).plus(y.times(13)), number(46))
		s.within(number(-10), x.times(7).minus(y.times(9)), number(5).plus(slack))
	}},
	{"pigeonhole", func(s *system, slack sum) { s.pigeons(5, number(4).plus(slack)) }},
	{"huge numbers", func(s *system, slack sum) {
		x := s.free()
		s.equal(x, s.free().scaled(power(300)).plus(slack))
		s.within(number(1), x.minus(s.free().scaled(power(200))), constant(power(200)))
	}},
}

func example(build func(*system, sum), slack int64) *system {
	s := new(system)
	build(s, number(slack))
	return s
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 0))
			for slack, want := range []Verdict{Refuted, Satisfiable} {
				s := example(e.build, int64(slack))
				expect(t, s.constraints, want)
				for range 20 {
					expect(t, renumbered(random, s), want)
				}
			}
		})
	}
}

// denseProblem has random constraints on the given number of variables, each
// between -reach and reach, or unbounded if reach is 0.
func denseProblem(random *rand.Rand, variables int, reach int64) *system {
	s := new(system)
	var xs []sum
	for i := range variables {
		if xs = append(xs, s.free()); reach > 0 {
			s.within(number(-reach), xs[i], number(reach+1))
		}
	}
	largest := [...]int64{1, 3, 12, 100}[random.IntN(4)]
	for range 1 + random.IntN(2*variables+1) {
		f := number(random.Int64N(4*largest+1) - 2*largest)
		for range 1 + random.IntN(4) {
			f = f.plus(xs[random.IntN(variables)].times(random.Int64N(2*largest+1) - largest))
		}
		switch random.IntN(8) {
		case 0:
			s.equal(f, number(0))
		case 1, 2:
			s.differ(f, number(0))
		case 3, 4:
			s.within(number(0), f, number(1+random.Int64N(2*largest)))
		default:
			s.atMost(number(0), f)
		}
	}
	return s
}

// bruteForce tries every value from -reach to reach for the variables from v on.
func bruteForce(s *system, v int, reach int64) bool {
	if v == len(s.values) {
		return !slices.ContainsFunc(s.constraints, func(c linear.Constraint) bool {
			total := c.Constant.Int64()
			for _, t := range c.Terms {
				total += t.Factor.Int64() * s.values[t.Var].Int64()
			}
			return !holds(c.Relation, total)
		})
	}
	for value := -reach; value <= reach; value++ {
		if s.values[v].SetInt64(value); bruteForce(s, v+1, reach) {
			return true
		}
	}
	return false
}

func TestAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 4000 {
		reach := 1 + random.Int64N(4)
		s := denseProblem(random, 1+random.IntN(4), reach)
		want := Refuted
		if bruteForce(s, 0, reach) {
			want = Satisfiable
		}
		expect(t, renumbered(random, s), want)
	}
}

func TestDecidesUnboundedProblems(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for range 2000 {
		if s := denseProblem(random, 1+random.IntN(5), 0); checked(t, s.constraints) == Unknown {
			t.Fatalf("gave up on\n%s", show(s.constraints))
		}
	}
}

func TestMachineWords(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for range 500 {
		length := 2 + random.IntN(9)
		path, _ := pathProblem(random, length)
		expect(t, path.constraints, Satisfiable)
		expect(t, renumbered(random, path), Satisfiable)
		twin := twinProblem(random, length)
		expect(t, twin.constraints, Refuted)
		expect(t, renumbered(random, twin), Refuted)
		if open := openProblem(random, length); checked(t, open.constraints) == Unknown {
			t.Fatalf("gave up on\n%s", show(open.constraints))
		}
	}
}

// chain increments a word below 2^62 many times, and says that it has then grown
// by less than that number plus slack.
func chain(length int, slack int64) *system {
	s := new(system)
	first := s.within(number(0), s.free(), constant(power(62)))
	last := first
	for range length {
		last = s.wrap(last.plus(number(1)))
	}
	s.less(last, first.plus(number(int64(length)+slack)))
	return s
}

func TestLongChains(t *testing.T) {
	for slack, want := range []Verdict{Refuted, Satisfiable} {
		expect(t, chain(3000, int64(slack)).constraints, want)
		expect(t, renumbered(rand.New(rand.NewPCG(1, 0)), chain(300, int64(slack))), want)
	}
}

// pigeons says that n numbers, each in one of the holes, all differ.
func (s *system) pigeons(n int, holes sum) {
	var pigeons []sum
	for range n {
		pigeon := s.within(number(0), s.free(), holes)
		for _, other := range pigeons {
			s.differ(pigeon, other)
		}
		pigeons = append(pigeons, pigeon)
	}
}

func TestGivesUpOnManyCases(t *testing.T) {
	s := new(system)
	s.pigeons(30, number(29))
	expect(t, s.constraints, Unknown)
}

func TestGivesUpOnEnormousSolutions(t *testing.T) {
	s := new(system)
	last := number(1)
	for range 10000 {
		next := s.free()
		s.less(last.scaled(power(64)), next)
		last = next
	}
	expect(t, s.constraints, Unknown)
}

func TestMalformedConstraintsAreUnknown(t *testing.T) {
	n := big.NewInt(1)
	for _, c := range []linear.Constraint{
		{},
		{Constant: n, Relation: linear.NotZero + 1},
		{Constant: n, Terms: []linear.Term{{Var: 0}}},
		{Constant: n, Terms: []linear.Term{{Var: -1, Factor: n}}},
		{Constant: n, Terms: []linear.Term{{Var: maxVariables, Factor: n}}},
	} {
		if verdict := Decide([]linear.Constraint{c}); verdict != Unknown {
			t.Errorf("%+v is %v", c, verdict)
		}
	}
}

func TestSolutionCoversUnusedVariables(t *testing.T) {
	s := new(system)
	s.free()
	s.equal(s.free(), number(7))
	solution, _ := Solve(s.constraints)
	if diff := cmp.Diff([]*big.Int{big.NewInt(0), big.NewInt(7)}, solution, sameNumber); diff != "" {
		t.Error(diff)
	}
	expect(t, nil, Satisfiable)
}

var sameNumber = cmp.Comparer(func(a, b *big.Int) bool { return a == b || a != nil && b != nil && a.Cmp(b) == 0 })

func TestAnswersRepeatAndInputIsKept(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	for range 100 {
		constraints := twinProblem(random, 5).constraints
		before := show(constraints)
		first, _ := Refute(constraints)
		Decide(openProblem(random, 8).constraints)
		second, _ := Refute(constraints)
		if diff := cmp.Diff(first, second, sameNumber) + cmp.Diff(before, show(constraints)); diff != "" {
			t.Fatal(diff)
		}
	}
}

// A refutation, even a mutated one, must not carry over to a satisfiable neighbour
// of its problem.
func TestForgedRefutationsFail(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	for tried := 0; tried < 1000; {
		s := denseProblem(random, 1+random.IntN(3), 3)
		if tried%4 == 0 {
			s = twinProblem(random, 2)
		}
		refutation, verdict := Refute(s.constraints)
		if verdict != Refuted {
			continue
		}
		c := &s.constraints[random.IntN(len(s.constraints))]
		if random.IntN(2) == 0 {
			c.Constant = nudged(random, c.Constant)
		} else {
			c.Relation = linear.Relation(random.IntN(3))
		}
		if checked(t, s.constraints) != Satisfiable {
			continue
		}
		tried++
		for mutations := range 20 {
			forged := &linear.Refutation{Steps: slices.Clone(refutation.Steps)}
			for range (mutations + 9) / 10 {
				mutate(random, forged)
			}
			if forged.Refutes(s.constraints) {
				t.Fatalf("%+v refutes the satisfiable\n%s", forged, show(s.constraints))
			}
		}
	}
}

func nudged(random *rand.Rand, n *big.Int) *big.Int {
	if n == nil {
		return big.NewInt(1)
	}
	if random.IntN(3) == 0 {
		return new(big.Int).Neg(n)
	}
	return new(big.Int).Add(n, big.NewInt(random.Int64N(5)-2))
}

func mutate(random *rand.Rand, r *linear.Refutation) {
	if len(r.Steps) == 0 {
		return
	}
	i := random.IntN(len(r.Steps))
	step := &r.Steps[i]
	step.Sum = slices.Clone(step.Sum)
	multiple := new(linear.Multiple)
	if len(step.Sum) > 0 {
		multiple = &step.Sum[random.IntN(len(step.Sum))]
	}
	switch random.IntN(7) {
	case 0:
		r.Steps = slices.Delete(r.Steps, i, i+1)
	case 1:
		r.Steps = r.Steps[:i+1]
	case 2:
		r.Steps = slices.Insert(r.Steps, i, r.Steps[random.IntN(len(r.Steps))])
	case 3:
		step.Rule = linear.Rule(random.IntN(4))
	case 4:
		step.Divisor, step.Constant = nudged(random, step.Divisor), nudged(random, step.Constant)
	case 5:
		multiple.Factor = nudged(random, multiple.Factor)
	case 6:
		multiple.Fact += random.IntN(7) - 3
		step.Fact += random.IntN(7) - 3
	}
}
