package arith

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/talcheck/tal/logic/linear"
)

// A system builds constraints, and keeps a value for each variable.
type system struct {
	constraints []linear.Constraint
	values      []*big.Int
}

// A sum is a linear expression, held as a constraint with no relation.
type sum linear.Constraint

func power(n uint) *big.Int   { return new(big.Int).Lsh(big.NewInt(1), n) }
func constant(n *big.Int) sum { return sum{Constant: n} }
func number(n int64) sum      { return constant(big.NewInt(n)) }

func (a sum) plus(b sum) sum {
	return sum{Terms: slices.Concat(a.Terms, b.Terms), Constant: new(big.Int).Add(a.Constant, b.Constant)}
}

func (a sum) minus(b sum) sum   { return a.plus(b.times(-1)) }
func (a sum) times(n int64) sum { return a.scaled(big.NewInt(n)) }

func (a sum) scaled(n *big.Int) sum {
	product := constant(new(big.Int).Mul(a.Constant, n))
	for _, t := range a.Terms {
		product.Terms = append(product.Terms, linear.Term{Var: t.Var, Factor: new(big.Int).Mul(t.Factor, n)})
	}
	return product
}

func (a sum) at(values []*big.Int) *big.Int {
	total := new(big.Int).Set(a.Constant)
	for _, t := range a.Terms {
		total.Add(total, new(big.Int).Mul(t.Factor, values[t.Var]))
	}
	return total
}

func satisfies(values []*big.Int, constraints []linear.Constraint) bool {
	return !slices.ContainsFunc(constraints, func(c linear.Constraint) bool {
		return !holds(c.Relation, int64(sum(c).at(values).Sign()))
	})
}

func holds(relation linear.Relation, n int64) bool {
	return [...]bool{linear.AtLeastZero: n >= 0, linear.Zero: n == 0, linear.NotZero: n != 0}[relation]
}

func show(constraints []linear.Constraint) string {
	if len(constraints) > 200 {
		return fmt.Sprint(len(constraints), " constraints")
	}
	var text strings.Builder
	for _, c := range constraints {
		for _, t := range c.Terms {
			fmt.Fprintf(&text, "%+d*x%d ", t.Factor, t.Var)
		}
		fmt.Fprintf(&text, "%+d %s 0\n", c.Constant, [...]string{">=", "==", "!="}[c.Relation])
	}
	return text.String()
}

func (s *system) variable(value *big.Int) sum {
	s.values = append(s.values, value)
	return sum{Terms: []linear.Term{{Var: len(s.values) - 1, Factor: big.NewInt(1)}}, Constant: new(big.Int)}
}

func (s *system) free() sum { return s.variable(new(big.Int)) }

func (s *system) add(a sum, relation linear.Relation) {
	a.Relation = relation
	s.constraints = append(s.constraints, linear.Constraint(a))
}

func (s *system) atMost(a, b sum) { s.add(b.minus(a), linear.AtLeastZero) }
func (s *system) less(a, b sum)   { s.atMost(a.plus(number(1)), b) }
func (s *system) equal(a, b sum)  { s.add(a.minus(b), linear.Zero) }
func (s *system) differ(a, b sum) { s.add(a.minus(b), linear.NotZero) }

// within says that low ≤ a < limit, and returns a.
func (s *system) within(low, a, limit sum) sum {
	s.atMost(low, a)
	s.less(a, limit)
	return a
}

func (s *system) word(value *big.Int) sum {
	return s.within(constant(power(63)).times(-1), s.variable(value), constant(power(63)))
}

// divide returns the quotient and remainder of a by a positive constant.
func (s *system) divide(a sum, by *big.Int) (quotient, remainder sum) {
	q, r := new(big.Int).DivMod(a.at(s.values), by, new(big.Int))
	quotient, remainder = s.variable(q), s.within(number(0), s.variable(r), constant(by))
	s.equal(a, quotient.scaled(by).plus(remainder))
	return quotient, remainder
}

// wrap returns the signed 64-bit word that a wraps to.
func (s *system) wrap(a sum) sum {
	value := a.at(s.values)
	carries := s.variable(value.Rsh(value.Add(value, power(63)), 64))
	wrapped := a.minus(carries.scaled(power(64)))
	word := s.word(wrapped.at(s.values))
	s.equal(word, wrapped)
	return word
}

// negative returns 1 if a is negative, and 0 if not, for an a of at most 65 bits.
func (s *system) negative(a sum) sum {
	bit := s.within(number(0), s.variable(big.NewInt(int64(max(0, -a.at(s.values).Sign())))), number(2))
	s.within(number(0), a.plus(bit.scaled(power(65))), constant(power(65)))
	return bit
}

func (s *system) unsigned(a sum) sum {
	sign := s.within(number(0), s.variable(big.NewInt(int64(max(0, -a.at(s.values).Sign())))), number(2))
	view := a.plus(sign.scaled(power(64)))
	u := s.within(number(0), s.variable(view.at(s.values)), constant(power(64)))
	s.equal(u, view)
	return u
}

func randomWord(random *rand.Rand) *big.Int {
	near := [...]int64{0, 0, 1 << 31, 1 << 32, -1 << 63, random.Int64(), -random.Int64(), random.Int64N(1000)}
	return big.NewInt(near[random.IntN(len(near))] + random.Int64N(9) - 4)
}

// run executes a random straight-line program on the given words, and returns
// every word that it computes. The same seed gives the same program.
func (s *system) run(seed uint64, length int, words []sum) []sum {
	random := rand.New(rand.NewPCG(seed, 0))
	words = slices.Clone(words)
	for range length {
		a, b := words[len(words)-1-random.IntN(2)], words[random.IntN(len(words))]
		var result sum
		switch random.IntN(10) {
		case 0:
			result = s.wrap(a.plus(b))
		case 1:
			result = s.wrap(a.minus(b))
		case 2:
			result = s.wrap(a.plus(number(random.Int64N(33) - 16)))
		case 3:
			result = s.wrap(a.plus(b.times(1 << random.IntN(4))))
		case 4:
			result = s.wrap(a.times([...]int64{2, 3, 8, 10, 24, 4096}[random.IntN(6)]))
		case 5:
			_, result = s.divide(a, power([...]uint{1, 3, 4, 8, 32, 32}[random.IntN(6)]))
		case 6:
			result, _ = s.divide(s.unsigned(a), power(1+random.UintN(5)))
		case 7:
			result, _ = s.divide(a, big.NewInt(2+random.Int64N(9)))
		case 8:
			result = s.negative(a.minus(b))
		case 9:
			result = s.negative(s.unsigned(a).minus(s.unsigned(b)))
		}
		words = append(words, result)
	}
	return words
}

// observe states a random fact that the system's values satisfy, as a branch would.
func (s *system) observe(random *rand.Rand, words []sum) {
	a, b := words[random.IntN(len(words))], words[random.IntN(len(words))]
	if random.IntN(2) == 0 {
		b = constant(randomWord(random))
	}
	switch order := a.at(s.values).Cmp(b.at(s.values)); {
	case random.IntN(5) == 0:
		s.equal(a, constant(a.at(s.values)))
	case order == 0:
		s.equal(a, b)
	case random.IntN(3) == 0:
		s.differ(a, b)
	case order < 0:
		s.less(a, b)
	default:
		s.less(b, a)
	}
}

// pathProblem describes a real run of a program, so it is satisfiable.
func pathProblem(random *rand.Rand, length int) (*system, []sum) {
	s := new(system)
	words := s.run(random.Uint64(), length, []sum{s.word(randomWord(random)), s.word(randomWord(random))})
	for range 1 + random.IntN(4) {
		s.observe(random, words)
	}
	return s, words
}

// twinProblem says that after a real run, a short program gives two different
// results on the same words, so it has no solution.
func twinProblem(random *rand.Rand, length int) *system {
	twice := 1 + random.IntN(min(2, length))
	s, words := pathProblem(random, max(0, length-2*twice))
	seed := random.Uint64()
	first, second := s.run(seed, twice, words), s.run(seed, twice, words)
	s.differ(first[len(first)-1], second[len(second)-1])
	return s
}

// openProblem adds to a real run a fact about another one, so its answer is not known.
func openProblem(random *rand.Rand, length int) *system {
	s, words := pathProblem(random, length)
	for i := range s.values {
		s.values[i] = randomWord(random)
	}
	s.observe(random, words)
	return s
}

// renumbered shuffles the variables and the constraints.
func renumbered(random *rand.Rand, s *system) []linear.Constraint {
	names := random.Perm(len(s.values))
	var constraints []linear.Constraint
	for _, i := range random.Perm(len(s.constraints)) {
		c := s.constraints[i]
		c.Terms = slices.Clone(c.Terms)
		for j, t := range c.Terms {
			c.Terms[j].Var = names[t.Var]
		}
		constraints = append(constraints, c)
	}
	return constraints
}
