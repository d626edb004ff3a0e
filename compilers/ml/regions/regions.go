// Package regions infers where each value lives, in the manner of Tofte and Talpin.
//
// Values that flow together share a region, found by unification. A function is
// polymorphic in the regions of its parameters and result, in its own recursive
// calls too. Any other region is made and ended around the least expression that
// touches it and whose type does not mention it.
package regions

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
)

// A scheme is what callers know of a function. Its positions are the regions of
// the parameters, then those of the result, then a scratch region for what must
// outlive the function's frame because a tail call needs it.
type scheme struct {
	positions []int       // each an index into formals
	formals   []ir.Region // what the function does to each
}

func (s scheme) equal(t scheme) bool {
	return slices.Equal(s.positions, t.positions) && slices.Equal(s.formals, t.formals)
}

type program struct {
	schemes map[*ir.Func]scheme
	loops   map[*ir.Exp]bool
}

// Infer fills in the regions of a program whose entry is funcs[0].
//
// Each scheme starts as the most general. A pass over a function can only merge
// its formals and add to their effects, so passes are repeated until none does.
func Infer(funcs []*ir.Func) {
	p := &program{map[*ir.Func]scheme{}, loopingCalls(funcs)}
	var order []*ir.Func // callees first
	var visit func(*ir.Func)
	visit = func(f *ir.Func) {
		p.schemes[f] = mostGeneral(f)
		f.Body.Walk(func(e *ir.Exp) {
			if _, seen := p.schemes[e.Func]; e.Func != nil && !seen {
				visit(e.Func)
			}
		})
		order = append(order, f)
	}
	visit(funcs[0])
	users := map[*ir.Func][]int{} // indices in order
	for i, f := range order {
		f.Body.Walk(func(e *ir.Exp) {
			if e.Func != nil {
				users[e.Func] = append(users[e.Func], i)
			}
		})
	}

	settled := make([]bool, len(order))
	for i := 0; i < len(order); i++ {
		if settled[i] {
			continue
		}
		settled[i] = true
		f := order[i]
		if found := p.infer(f); !found.equal(p.schemes[f]) {
			p.schemes[f] = found
			for _, user := range users[f] {
				settled[user], i = false, min(i, user-1)
			}
		}
	}
}

// maxParameterRegions bounds the formals for a function's parameters, since each
// label and call names them all. The parameters that come later share the last.
const maxParameterRegions = 64

func mostGeneral(f *ir.Func) (s scheme) {
	for _, v := range f.Params {
		for range v.Type.Regions {
			s.positions = append(s.positions, min(len(s.positions), maxParameterRegions-1))
		}
	}
	s.formals = make([]ir.Region, min(len(s.positions), maxParameterRegions))
	for range f.Body.Type.Regions + 1 {
		s.positions, s.formals = append(s.positions, len(s.formals)), append(s.formals, ir.Region{})
	}
	return s
}
