package format

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/talcheck/reader"
)

// Indentation, in columns.
const (
	step         = 4
	clauseIndent = 2
	clauseBrace  = len("  requires ")
	maxIndent    = 20
)

// A layout writes the tokens of one statement.
type layout struct {
	*printer
	reader.Statement
	hang     int   // the indentation of a continuation line, but for its brackets
	open     []int // for each open bracket, the indentation of its line
	inBinder bool  // between a quantifier and its dot
	aligned  bool  // in a clause whose lines stand under its first
}

func (p *printer) statement(s reader.Statement) {
	l, indent := layout{printer: p, Statement: s, hang: 2 * step}, 0
	switch s.Kind {
	case reader.Instruction:
		indent = step
	case reader.Directive, reader.Declaration, reader.Data:
		l.hang = step
	}
	p.passTo(int(s.Head.Pos) - 1)
	p.write(indent, " ", "", int(s.Head.End)-1)
	p.code = appendHead(p.code, s.Head.Value)

	space := " "
	for i, t := range s.Tokens {
		p.passTo(int(t.Pos) - 1)
		first := p.atLineStart()
		p.write(l.indentation(t), space, l.spell(t), int(t.End)-1)
		if i+1 < len(s.Tokens) {
			space = l.spaceAfter(i, first)
		}
		l.enter(t, first)
	}
}

func (l *layout) spell(t syntax.Token) string {
	switch {
	case l.spelling == AsWritten || l.Kind == reader.Data || l.Kind == reader.Directive:
		return l.text[t.Pos-1 : t.End-1]
	case l.spelling == Unicode:
		return t.Unicode()
	}
	return t.Value
}

func (l *layout) isClause(t syntax.Token) bool {
	return l.Kind == reader.Proc && len(l.open) == 0 && !l.inBinder && is(t, "requires", "ensures", "stack")
}

// indentation returns that of a line which starts with t.
func (l *layout) indentation(t syntax.Token) int {
	hang := l.hang
	if l.aligned {
		if hang = clauseBrace; !is(t, "*", "::", "&", "|", "-o") {
			hang += len("{ ")
		}
	}
	switch {
	case l.isClause(t):
		return clauseIndent
	case len(l.open) == 0:
		return hang
	case is(t, ")", "]", "}"):
		return l.open[len(l.open)-1]
	}
	return min(max(hang, l.open[len(l.open)-1]+step), maxIndent)
}

// enter notes the brackets, binder or clause that t opens or closes.
func (l *layout) enter(t syntax.Token, startsLine bool) {
	switch {
	case is(t, "(", "[", "{"):
		l.aligned = l.aligned && (len(l.open) > 0 || !l.atLineEnd())
		l.open = append(l.open, l.line().indent)
	case is(t, ")", "]", "}"):
		l.open = l.open[:len(l.open)-1]
	case is(t, "forall", "exists", "."):
		l.inBinder = t.Value != "."
	case l.isClause(t):
		l.aligned = startsLine
	}
}

// spaceAfter returns what separates token i from the next, if they share a line.
func (l *layout) spaceAfter(i int, startsLine bool) string {
	t, next := l.Tokens[i], l.Tokens[i+1]
	tight := false
	switch {
	case startsLine && l.isClause(t):
		return strings.Repeat(" ", clauseBrace-clauseIndent-len(t.Value))
	case is(next, ")", "]", ",", ":", ".") || is(t, "(", "["):
		tight = true
	case t.Value == ".":
		tight = !l.inBinder
	case t.Value == ":":
		tight = l.Head.Value != "lemma" || i > 1
	case l.isMinusO(i) || l.isMinusO(i+1):
	case isTermOperator(t):
		tight = !startsLine || !l.endsOperand(i-1)
	case isTermOperator(next):
		tight = l.endsOperand(i)
	case is(next, "(", "["):
		tight = l.endsOperand(i) && (i > 0 || !strings.EqualFold(l.Head.Value, "share"))
	default:
		tight = l.spell(t) == "∀" || l.spell(t) == "∃"
	}
	if tight {
		return ""
	}
	return " "
}

// isMinusO finds a subtraction of the variable o, which without spaces would be the wand.
func (l *layout) isMinusO(i int) bool {
	return l.Tokens[i].Value == "-" && i+1 < len(l.Tokens) && l.Tokens[i+1].Value == "o"
}

func (l *layout) endsOperand(i int) bool {
	if i < 0 || l.Tokens[i].Role == syntax.Arithmetic || is(l.Tokens[i], "in", "-o") {
		return false
	}
	t := l.Tokens[i]
	return is(t, ")", "]") || strings.ContainsFunc(t.Value, formulae.ContinuesName)
}

func isTermOperator(t syntax.Token) bool {
	return is(t, "+", "-") || t.Value == "*" && t.Role == syntax.Arithmetic
}

func is(t syntax.Token, values ...string) bool { return slices.Contains(values, t.Value) }
