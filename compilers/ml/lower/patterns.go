package lower

import (
	"slices"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/typed"
	"github.com/talcheck/tal/formulae"
)

// takesApart reports whether some rule has a tuple pattern for argument i.
func takesApart(rules []typed.Rule, i int) bool {
	return slices.ContainsFunc(rules, func(r typed.Rule) bool { return r.Patterns[i].Op == typed.Tuple && r.Patterns[i].Args != nil })
}

func (s *scope) caseOf(subject *ir.Exp, rules []typed.Rule, pos formulae.Pos) *ir.Exp {
	return s.matchOne(subject, rules, pos, s.exp)
}

// matchOne is match for one subject. It does not make a tuple only to take it apart.
func (s *scope) matchOne(subject *ir.Exp, rules []typed.Rule, pos formulae.Pos, body func(*typed.Node) *ir.Exp) *ir.Exp {
	if subject.Op == ir.New && takesApart(rules, 0) {
		return s.match(subject.Args, []*ir.Type{subject.Type}, rules, pos, body)
	}
	return s.match([]*ir.Exp{subject}, []*ir.Type{nil}, rules, pos, body)
}

// match lowers rules, whose subjects are spread as a callee's arguments are.
func (s *scope) match(subjects []*ir.Exp, spread []*ir.Type, written []typed.Rule, pos formulae.Pos, body func(*typed.Node) *ir.Exp) *ir.Exp {
	var rules []ir.Rule
	for _, w := range written {
		r := rule{scope: s}
		var patterns []*ir.Pattern
		for i, p := range w.Patterns {
			patterns = append(patterns, r.patterns(p, spread[i] != nil)...)
		}
		lowered := s.within(r.bound, func() *ir.Exp { return body(w.Body) })
		for _, tuple := range r.unmade {
			if tuple.whole.Used {
				made := &ir.Exp{Op: ir.New, Type: tuple.whole.Type, Args: uses(tuple.fields)}
				lowered = match([]*ir.Exp{made}, ir.Rule{Patterns: []*ir.Pattern{{Var: tuple.whole}}, Body: lowered})
			}
		}
		rules = append(rules, ir.Rule{Patterns: patterns, Body: lowered})
	}
	stop := ir.Rule{Body: &ir.Exp{Op: ir.Stop, Pos: pos, Type: rules[0].Body.Type, Message: "no pattern matches"}}
	if s.name != "" {
		stop.Body.Message += " in " + s.name
	}
	for range subjects {
		stop.Patterns = append(stop.Patterns, &ir.Pattern{})
	}
	return match(subjects, append(rules, stop)...)
}

// A rule is one whose patterns are being lowered.
type rule struct {
	*scope
	bound  []*ir.Var
	unmade []unmadeTuple
}

// An unmadeTuple is spread, and yet has a name.
type unmadeTuple struct {
	whole  *ir.Var
	fields []*ir.Var
}

// patterns returns one pattern, or one for each field of a tuple that is spread.
func (r *rule) patterns(p *typed.Node, spread bool) (fields []*ir.Pattern) {
	if !spread {
		return []*ir.Pattern{r.pattern(p)}
	}
	t, whole := r.ground(p.Type), r.pattern(p)
	if fields = whole.Fields; fields == nil {
		fields = variant(0, fieldVars(t, 0)).Fields
	}
	if whole.Var != nil {
		vars := fieldVars(t, 0)
		for i, f := range fields {
			if f.Var == nil {
				f.Var = vars[i]
			}
			vars[i] = f.Var
		}
		r.unmade = append(r.unmade, unmadeTuple{whole.Var, vars})
	}
	return fields
}

func (r *rule) pattern(p *typed.Node) *ir.Pattern {
	lowered := &ir.Pattern{}
	switch t := r.typeOf(p); {
	case p.Op == typed.Variable:
		if p.Args != nil {
			lowered = r.pattern(p.Args[0])
		}
		if lowered.Var == nil {
			lowered.Var = &ir.Var{Type: t}
			r.bound = append(r.bound, lowered.Var)
		}
		r.vars[p.Var] = func(*ir.Type) callee { return value(use(lowered.Var)) }
	case p.Op == typed.Integer:
		lowered.Test, lowered.Value = ir.IsConstant, p.Value
	case p.Op == typed.Tuple:
		for _, f := range p.Args {
			lowered.Test, lowered.Fields = ir.IsVariant, append(lowered.Fields, r.pattern(f))
		}
	case p.Op == typed.Wildcard:
	case t == ir.Word:
		lowered.Test, lowered.Value = ir.IsConstant, int64(p.Constructor.Index)
	case variantOf(p.Constructor) == null:
		lowered.Test = ir.IsConstant
	default:
		var fields []*ir.Pattern
		if p.Args != nil {
			fields = r.patterns(p.Args[0], spreads(p.Constructor))
		}
		for _, tag := range slices.Backward(tagsOf(p.Constructor)) {
			lowered = &ir.Pattern{Test: ir.IsVariant, Value: tag, Fields: fields}
			fields = []*ir.Pattern{lowered}
		}
	}
	return lowered
}
