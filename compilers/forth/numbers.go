package forth

import (
	"math/big"
	"strings"
)

var basePrefixes = map[byte]int{'#': 10, '$': 16, '%': 2}

// number compiles a number, if the word is one. A final dot makes it a double.
func (p *parser) number(name string) bool {
	if char := []rune(name); len(char) == 3 && char[0] == '\'' && char[2] == '\'' {
		p.literal(int64(char[1]))
		return true
	}
	digits, double := strings.CutSuffix(name, ".")
	base, prefixed := basePrefixes[name[0]]
	if prefixed {
		digits = digits[1:]
	} else {
		base = p.base
	}
	const longest = 200
	if len(digits) > longest || strings.HasPrefix(digits, "+") {
		return false
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return false
	}
	if (p.baseDoubt || p.baseLost && p.main.size != p.baseTested) && !prefixed && n.CmpAbs(big.NewInt(1)) > 0 {
		p.main.add(op{kind: opLiteral, n: int64(base), pos: p.pos})
		p.main.add(op{kind: opCall, word: p.dictionary["(expect-base)"], pos: p.pos})
		p.baseDoubt, p.baseTested = false, p.main.size
	}
	low := func(n *big.Int) int64 { return int64(new(big.Int).And(n, new(big.Int).SetUint64(1<<64-1)).Uint64()) }
	if p.literal(low(n)); double {
		p.literal(low(n.Rsh(n, 64)))
	}
	return true
}

// followBase guesses what BASE will be, since numbers are read before anything
// runs. The program tests the guess before it depends on it.
func (p *parser) followBase(w *word) {
	into := p.into
	if w.name == "base" && !p.inPrelude && !p.peek("@") && !p.peek("!") {
		p.baseLost = true
	}
	if address := p.last(0, opLiteral); w.name == "!" && address != nil && address.n == baseAddress {
		into.usesBase, into.setsBase = true, 0
		if n := p.last(1, opLiteral); n != nil && 2 <= n.n && n.n <= 36 {
			into.setsBase = int(n.n)
		}
	} else if w.usesBase || w.name == "base" && !p.inPrelude {
		if into.usesBase = true; w.setsBase != 0 {
			into.setsBase = w.setsBase
		}
	}
	if into == p.main && into.usesBase {
		if p.baseDoubt = true; into.setsBase != 0 {
			p.base = into.setsBase
		}
		into.usesBase, into.setsBase = false, 0
	}
}
