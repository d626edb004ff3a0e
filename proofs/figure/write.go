package figure

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String writes a line for each judgment, with its rule before it. A lone premise
// stands directly below its conclusion, and several branch off from it.
func (t *Tree) String() string {
	var out strings.Builder
	t.write(&out, "", "")
	return out.String()
}

func (t *Tree) write(out *strings.Builder, first, margin string) {
	const ruleWidth = 5
	padding := strings.Repeat(" ", max(ruleWidth-utf8.RuneCountInString(t.Rule), 1)+1)
	fmt.Fprint(out, first, t.Rule, padding, t.Judgment, "\n")
	for i, premise := range t.Premises {
		switch {
		case len(t.Premises) == 1:
			premise.write(out, margin, margin)
		case i < len(t.Premises)-1:
			premise.write(out, margin+"├─ ", margin+"│  ")
		default:
			premise.write(out, margin+"└─ ", margin+"   ")
		}
	}
}

// LaTeX returns a proof tree for the packages ebproof and amssymb.
func (t *Tree) LaTeX() string {
	var out strings.Builder
	out.WriteString("% \\usepackage{amssymb,ebproof}\n\\begin{prooftree}\n")
	t.infer(&out, widest)
	out.WriteString("\\end{prooftree}\n")
	return out.String()
}

// widest is about the most characters side by side that TeX's lengths can measure.
const widest = 1500

// infer writes a tree, less the premises that find no room, and returns its width.
func (t *Tree) infer(out *strings.Builder, room int) (width int) {
	premises := 0
	for _, premise := range t.Premises {
		if premises++; width > room {
			fmt.Fprintf(out, "\\hypo{%s}\n", math(ellipsis))
			break
		}
		width += premise.infer(out, room-width)
	}
	if t.Rule == "" {
		fmt.Fprintf(out, "\\hypo{%s}\n", math(t.Judgment))
	} else {
		fmt.Fprintf(out, "\\infer{%d}[${%s}$]{%s}\n", premises, math(t.Rule), math(t.Judgment))
	}
	return max(width, utf8.RuneCountInString(t.Judgment)) + len(t.Rule)
}

// math returns text for math mode. Every word is set as text, whatever it spells.
func math(text string) string {
	var out strings.Builder
	inWord := func(r rune) bool {
		return symbols[r] == "" && (r == '_' || r > unicode.MaxASCII || unicode.In(r, unicode.L, unicode.N))
	}
	for text != "" {
		word := text[:len(text)-len(strings.TrimLeftFunc(text, inWord))]
		if word != "" {
			out.WriteString(`\textsf{` + strings.ReplaceAll(word, "_", `\_`) + "}")
			if text = text[len(word):]; strings.HasPrefix(text, " ") && strings.IndexFunc(text, inWord) == 1 {
				out.WriteString(`\`) // math mode ignores a plain space
			}
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		if symbol, special := symbols[r]; special {
			out.WriteString(symbol)
		} else {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// symbols has the signs of the logic, and every character that is special to TeX.
var symbols = map[rune]string{
	'⊢': `\vdash `, '‖': `\parallel `, '⊗': `\otimes `, '∘': `\circ `, '⊕': `\oplus `, '⊸': `\multimap `,
	'⊤': `\top `, '∀': `\forall `, '∃': `\exists `, '←': `^{\leftarrow}`, '→': `^{\rightarrow}`,
	'≠': `\neq `, '≤': `\leq `, '·': `\cdot `, '…': `\ldots `, '@': `\mathrel{@}`, '&': `\mathbin{\&}`,
	'[': `{[}`, ']': `{]}`, '{': `\{`, '}': `\}`, '$': `\$`, '#': `\#`, '%': `\%`,
	'\\': `\backslash `, '^': `\wedge `, '~': `\sim `, '\'': `\textsf{'}`,
}
