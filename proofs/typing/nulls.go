package typing

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// A skim splits no choice. But it follows a list or a tree of shared cells: a branch
// on whether a value of S(0) | ref(...) is 0 tells the registers of each arm which it is.

// A nullTest is such a comparison, within the instruction that makes it.
type nullTest struct {
	subject, result machine.Value
	equal           bool // whether the result is 1 for 0
}

// refOrNull returns the ref in a type S(0) | ref(...) while skimming, and else nil.
func (t *Typist) refOrNull(typ *formulae.Formula) *formulae.Formula {
	if !t.skimming {
		return nil
	}
	if typ = Reveal(t.Context, typ); typ.Op != formulae.OpChoice || len(typ.Parts) != 2 {
		return nil
	}
	for i, arm := range typ.Parts {
		if other := typ.Parts[1-i]; arm.Op == formulae.OpRef && len(arm.Parts) > 0 && other.Op == formulae.OpSingle && other.Term == null {
			return arm
		}
	}
	return nil
}

// testsNull reports whether a computation is a null test, and if so gives it a vague result.
func (t *Typist) testsNull(op machine.Op, width machine.Width, a, b machine.Value) bool {
	if t.values[b].cases {
		a, b = b, a
	}
	zero := &t.values[b]
	if op != machine.Equal && op != machine.NotEqual || width != machine.Word || !zero.exact || zero.junk != 0 || zero.term != null || t.refOrNull(t.values[a].typ) == nil {
		return false
	}
	t.nullTest = nullTest{subject: a, result: t.vague(0), equal: op == machine.Equal}
	return true
}

// learnNull gives the subject of a test, if there is one, the type that an outcome shows.
func (t *Typist) learnNull(test nullTest, outcome bool) {
	if test.subject == 0 {
		return
	}
	known := t.Integer(0)
	if outcome != test.equal {
		known = t.new(value{typ: t.refOrNull(t.values[test.subject].typ)})
	}
	t.replace(test.subject, known)
}
