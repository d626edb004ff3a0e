package codegen

import (
	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/talcheck/build"
)

func (fr *frame) conditional(e *ir.Exp, tail bool) {
	condition, yes, no := e.Args[0], e.Args[1], e.Args[2]
	for isNegation(condition) {
		condition, yes, no = condition.Args[0], no, yes
	}
	var otherwise build.Label
	fr.test(condition, false, &otherwise)
	join := fr.newLabel("join")
	fr.exp(yes, tail)
	fr.goOn(join, tail)
	fr.place(otherwise, nil)
	if fr.exp(no, tail); !tail {
		fr.place(join, fr.typeOf(e.Type, e.Regions))
	}
}

// goOn ends an arm that is not the last.
func (fr *frame) goOn(join build.Label, tail bool) {
	if !tail {
		fr.Emit(minikam.Jmp(join))
	}
}

func isNegation(e *ir.Exp) bool {
	return e.Op == ir.Equal && e.Local == nil && e.Args[1].Op == ir.Constant && e.Args[1].Value == 0
}

// test jumps to a target, which it makes if need be, when a condition has some truth. Otherwise it runs on.
func (fr *frame) test(condition *ir.Exp, truth bool, target *build.Label) {
	var next build.Label
	if fr.branch(condition, truth, target, &next); next != nil {
		fr.place(next, nil)
	}
}

// branch is test that may jump to next instead of running on. So all the operands
// of a chain of andalso or orelse share two labels.
func (fr *frame) branch(e *ir.Exp, truth bool, target, next *build.Label) {
	if isNegation(e) {
		fr.branch(e.Args[0], !truth, target, next)
		return
	}
	for arm := 1; e.Op == ir.If && e.Local == nil && arm <= 2; arm++ {
		if decided := e.Args[arm]; decided.Op == ir.Constant {
			to := next
			if (decided.Value != 0) == truth {
				to = target
			}
			fr.test(e.Args[0], arm == 1, to)
			fr.branch(e.Args[3-arm], truth, target, next)
			return
		}
	}
	fr.sumUp()
	if fr.exp(e, false); truth {
		fr.Emit(minikam.Immed2(0), minikam.Eq())
	}
	if *target == nil {
		*target = fr.newLabel("else")
	}
	fr.Emit(minikam.Bz(*target))
}
