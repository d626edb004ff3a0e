package figure

import (
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/proofs/bunch"
)

func (d *drawing) goal() logic.Statement {
	f, place := d.c.Goal()
	return logic.Statement{Formula: f, Place: place}
}

// present returns a tree for the context's judgment, as yet without a rule.
func (d *drawing) present() *Tree {
	if d.judgments++; d.full() {
		return &Tree{Judgment: ellipsis}
	}
	return &Tree{Judgment: d.spell(d.c.Lines(), d.goal())}
}

// spell returns Θ ‖ Δ ⊢ F @ p. Of Θ it shows the facts, if there are any.
func (d *drawing) spell(lines []logic.Line, goal logic.Statement) string {
	d.text += 16 * len(d.c.Lines()) // the bunch is read even where it is not shown
	judgment := brief(d.bunch(bunch.Of(d.c, lines), false)) + " ⊢ " + d.located(goal)
	if facts := d.facts(); facts != nil {
		return brief(strings.Join(facts, ", ")) + " ‖ " + judgment
	}
	return judgment
}

func (d *drawing) bunch(b *bunch.Tree, nested bool) string {
	if b.Line != 0 {
		return d.located(logic.Statement{Formula: d.c.Formula(b.Line), Place: d.c.Place(b.Line)})
	}
	var parts []string
	for _, part := range b.Parts[:min(len(b.Parts), maxPhrase/4)] {
		parts = append(parts, d.bunch(part, true))
	}
	separator := ", "
	if b.Adjacent {
		separator = "; "
	}
	switch text := strings.Join(parts, separator); {
	case text == "":
		return "·"
	case nested:
		return "(" + text + ")"
	default:
		return text
	}
}

func (d *drawing) facts() (facts []string) {
	equation := func(v *formulae.Var) {
		if v.Kind.IsTerm() && !d.c.Normal(v.Term()).Equal(v.Term()) {
			facts = append(facts, d.formula(formulae.Compare(v.Term(), formulae.OpEqual, d.c.Normal(v.Term()))))
		}
	}
	for _, v := range d.c.Given() {
		equation(v)
	}
	for i := 0; d.c.Fresh(i) != nil; i++ {
		equation(d.c.Fresh(i))
	}
	for _, f := range d.c.Facts() {
		switch f.Op {
		case formulae.OpAt:
			facts = append(facts, "[place("+d.term(f.A)+")]")
		case formulae.OpAligned:
			facts = append(facts, d.formula(formulae.Aligned(f.A, f.B.Offset)))
		default:
			facts = append(facts, d.formula(formulae.Compare(f.A, f.Op, f.B)))
		}
	}
	for _, s := range d.c.Statements() {
		facts = append(facts, d.formula(s.Formula))
	}
	return facts
}

func (d *drawing) located(s logic.Statement) string {
	return d.formula(s.Formula) + " @ " + d.term(s.Place)
}

func (d *drawing) formula(f *formulae.Formula) string {
	if d.texts[f] == "" {
		shown := f
		if f.Mentions(func(v *formulae.Var) bool { return v.Fresh }) {
			shown = f.Apply(d.stable)
		}
		text := d.printer.Formula(shown)
		d.text, d.texts[f] = d.text+len(text), brief(text)
	}
	return d.texts[f]
}

func (d *drawing) term(t formulae.Term) string { return d.printer.Term(t.Apply(d.stable)) }

// A freshKey identifies a variable that a rule introduces, even if the rule is
// applied again.
type freshKey struct {
	name  string
	kind  formulae.Kind
	index int32
}

// stable replaces fresh variables by ones that the printer has seen before.
func (d *drawing) stable(v *formulae.Var) (formulae.Arg, bool) {
	if !v.Fresh {
		return formulae.Arg{}, false
	}
	key := freshKey{v.Name, v.Kind, v.Index}
	if d.shown[key] == nil {
		d.shown[key] = formulae.NewVar(v.Name, v.Kind)
	}
	return d.shown[key].Arg(), true
}

func brief(text string) string {
	if len(text) > maxPhrase {
		if runes := []rune(text); len(runes) > maxPhrase {
			return string(runes[:maxPhrase]) + ellipsis
		}
	}
	return text
}
