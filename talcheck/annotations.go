package talcheck

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/infer"
)

// WithAnnotations returns the text of p, with the annotations that annotated
// has added to it.
func (p *Program) WithAnnotations(annotated *Program) string {
	var out strings.Builder
	text, copied := p.Source.Text, 0
	for i, b := range annotated.Blocks {
		if b.Type == nil || p.Blocks[i].Type != nil {
			continue
		}
		start := int(b.Pos) - 1
		colon := start + strings.IndexByte(text[start:], ':') + 1
		out.WriteString(text[copied:colon] + " " + p.annotation(i, b.Type))
		copied = colon
	}
	return out.String() + text[copied:]
}

// annotation spells an inferred annotation as its label's author would.
func (p *Program) annotation(label int, typ *formulae.Formula) string {
	printer := formulae.Printer{Dialect: p.Set.Dialect}
	owner := infer.Owner(p.Program, label)
	scope := infer.Scope(owner)
	// The printer spells the first variable of each name plainly. A user's own
	// hides a proc's, and those come last.
	for _, v := range slices.Backward(scope) {
		printer.Term(v.Term())
	}
	typ = infer.Tidy(p.Set.Dialect, typ, scope)
	if owner != nil && owner.Proc && !p.names("return", scope) {
		typ = abbreviate(typ, cellAt(owner.Type.Body(), scope[0].Term()), formulae.Variable(formulae.NewVar("return", formulae.KindType)))
	}
	return strings.TrimPrefix(printer.Formula(typ), "code ")
}

// names reports whether a user has given a name to a definition or a variable.
func (p *Program) names(name string, scope []*formulae.Var) bool {
	return slices.ContainsFunc(p.Defs, func(d *formulae.Def) bool { return d.Name == name }) ||
		slices.ContainsFunc(scope, func(v *formulae.Var) bool { return v.Name == name })
}

// cellAt returns the type that a precondition gives a name under the root, or nil.
func cellAt(f *formulae.Formula, name formulae.Term) *formulae.Formula {
	if f.Op == formulae.OpIn && f.Term == name {
		return f.Body()
	}
	for _, part := range slices.Backward(f.Parts) {
		if found := cellAt(part, name); found != nil {
			return found
		}
	}
	return nil
}

// abbreviate returns f with short for each part that is long itself.
func abbreviate(f, long, short *formulae.Formula) *formulae.Formula {
	if f == long {
		return short
	}
	g := *f
	g.Parts = slices.Clone(f.Parts)
	for i, part := range g.Parts {
		g.Parts[i] = abbreviate(part, long, short)
	}
	return &g
}
