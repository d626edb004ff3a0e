package picture

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
)

// A View is a formula in parts, beside its picture.
type View struct {
	Parts   []Part  `json:"parts"`
	Picture Picture `json:"picture"`
}

// A Part is a stretch of a formula's text.
type Part struct {
	Join    string   `json:"join"` // what goes before Text: "", " * " or " :: "
	Text    string   `json:"text"`
	Changed bool     `json:"changed,omitempty"`
	Cells   []string `json:"cells,omitempty"` // the IDs of the cells and boxes that it describes
}

// An Artist draws formulae of one dialect.
type Artist struct {
	Dialect *formulae.Dialect
	// Quiet, if set, picks the parts that are left out unless they have changed.
	Quiet func(f *formulae.Formula, place formulae.Term) bool
}

// IsBlankRegister reports whether f @ place says only that a register holds anything.
func IsBlankRegister(f *formulae.Formula, place formulae.Term) bool {
	return f.Op == formulae.OpAny && piece{formula: f, place: place}.register() > 0
}

// Draw draws a formula, as seen from the root.
func (a Artist) Draw(f *formulae.Formula) View {
	s := a.sketch()
	return s.view(s.arrange(s.rows(f, formulae.Root)))
}

// Compare draws two formulae, and marks in each the parts that the other lacks.
func (a Artist) Compare(f, g *formulae.Formula) (View, View) {
	s, t := a.sketch(), a.sketch()
	left, right := s.arrange(s.rows(f, formulae.Root)), t.arrange(t.rows(g, formulae.Root))
	markChanges(left, right)
	markChanges(right, left)
	return s.view(left), t.view(right)
}

func markChanges(rows, others []row) {
	count := map[string]int{}
	for _, p := range slices.Concat(others...) {
		count[p.key]++
	}
	for _, r := range rows {
		for i, p := range r {
			r[i].changed = count[p.key] <= 0
			count[p.key]--
		}
	}
}

// Formula returns the text of the parts, on one line.
func (v View) Formula() string {
	var text strings.Builder
	for _, part := range v.Parts {
		text.WriteString(part.Join + part.Text)
	}
	return text.String()
}

// String returns the formula in lines that fit a terminal, with ^ under what has changed.
func (v View) String() string {
	var lines []string
	for _, line := range Wrap(v.Parts, 78) {
		var text, marks string
		for _, part := range line {
			text += part.Join
			if part.Changed {
				marks = pad(marks, Width(text)) + strings.Repeat("^", Width(part.Text))
			}
			text += part.Text
		}
		if lines = append(lines, text); marks != "" {
			lines = append(lines, marks)
		}
	}
	return strings.Join(lines, "\n")
}

// Wrap breaks a formula into lines of about so many columns: between its parts,
// and inside any that no line could hold.
func Wrap(whole []Part, columns int) (lines [][]Part) {
	var parts []Part
	for _, part := range whole {
		for i, text := range Lines(part.Text, columns-len(" :: ")) {
			if part.Text = text; i > 0 {
				part.Join = "   "
			}
			parts = append(parts, part)
		}
	}
	used := 0
	for i, part := range parts {
		size := Width(part.Join + part.Text)
		row := size // which stays on one line if it can
		for j := i + 1; part.Join == " * " && j < len(parts) && parts[j].Join != " * "; j++ {
			row += Width(parts[j].Join + parts[j].Text)
		}
		if len(lines) == 0 || part.Join == "   " || used+size > columns || used+row > columns && row <= columns {
			lines, used = append(lines, nil), 0
		}
		lines[len(lines)-1], used = append(lines[len(lines)-1], part), used+size
	}
	return lines
}
