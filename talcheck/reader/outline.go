package reader

import (
	"context"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/talcheck/diag"
)

// A Statement is a part of a program as it was written. In a readable program,
// only space and comments lie outside the tokens of its statements.
type Statement struct {
	Kind StatementKind
	// Head is the words that come before any formula, or a whole instruction.
	// Its Value is as written.
	Head   syntax.Token
	Tokens []syntax.Token
	// Operand is the known label that the head uses, if there is one.
	Operand syntax.Token
}

// A StatementKind says what a statement declares or does.
type StatementKind uint8

const (
	Directive   StatementKind = iota // machine, import, export or end
	Declaration                      // def or lemma
	Data                             // data or const, here or extern
	Label                            // here, extern or foreign
	Proc                             // a header: here, extern or foreign
	Instruction                      // or a hint
)

var statementKinds = [...]StatementKind{
	labelItem: Label, procItem: Proc, endItem: Directive, importItem: Directive,
	defItem: Declaration, lemmaItem: Declaration, dataItem: Data, constItem: Data,
	operandItem: Instruction, assertItem: Instruction, foldItem: Instruction,
	unfoldItem: Instruction, shareItem: Instruction, withItem: Instruction,
}

// Outline returns the statements of src, for tools that work on the text, and
// the errors that [Read] gives. Despite those it outlines as much as it can.
func Outline(ctx context.Context, src *diag.Source) ([]Statement, []diag.Diagnostic) {
	set, start, refusal := readMachine(src)
	if refusal != nil {
		return nil, refusal
	}
	text, s := src.Text, newScanner(set, 0)
	c := &s.chunk
	c.text = text
	drafts := []draft{{kind: Directive, head: between(skipSpace(text, 0), start)}}
	for i := skipSpace(text, start); i < len(text) && ctx.Err() == nil; {
		d, end := s.draft(i)
		drafts, i = append(drafts, d), skipSpace(text, end)
	}

	l := newLinker(set, text, []*chunk{c})
	l.phrases.apart = true
	notes := l.scope.TakeNotes()
	l.offer(c)
	errs := l.finish(ctx)
	if ctx.Err() != nil {
		return nil, errs
	}
	statements := make([]Statement, len(drafts))
	for i, d := range drafts {
		statements[i] = l.statement(c, d, notes)
	}
	return statements, errs
}

// A draft is a statement that has been scanned, and not yet linked.
type draft struct {
	kind       StatementKind
	head, body span
	operand    item // its name is empty if there is none
}

// draft scans the statement at start, and returns the offset after it.
func (s *scanner) draft(start int) (d draft, end int) {
	items, symbols, exports := len(s.items), len(s.symbols), len(s.exports)
	keyword := wordAt(s.text, start)
	end = s.statement(keyword)

	it := item{kind: operandItem}
	switch {
	case len(s.symbols) > symbols:
		it = s.symbols[symbols].item
	case len(s.exports) > exports:
		it.kind = importItem // the two lists are written alike
	case len(s.items) > items:
		it = s.items[items]
		if last := s.items[len(s.items)-1]; last.kind == operandItem {
			d.operand = last
		}
	}
	headEnd := int(it.name.end)
	switch it.kind {
	case labelItem:
		headEnd = afterColon(s.text, it.name)
	case importItem:
		headEnd = int(keyword.end)
	case operandItem:
		headEnd = end
	}
	d.kind, d.head, d.body = statementKinds[it.kind], between(start, headEnd), between(headEnd, max(headEnd, end))
	return d, end
}

func (l *linker) statement(c *chunk, d draft, notes *syntax.Notes) Statement {
	s := Statement{Kind: d.kind, Head: d.head.token(l.text)}
	if d.kind == Data {
		s.Tokens = dataTokens(d.body, l.text)
		return s
	}
	s.Tokens = notes.Tokens(d.body.text(l.text))
	for i, t := range s.Tokens {
		block, ok := l.global.blocks[t.Value]
		if ok && t.Declared == 0 && (s.Head.Value == "export" || t.Role == syntax.TermName && l.program.Blocks[block].Data != nil) {
			s.Tokens[i].Declared = l.program.Blocks[block].Pos
		}
	}
	if label := d.operand.name.token(l.text); label.Value != "" {
		// An unknown label is linked to block 0, if there is one.
		if block := int(c.code[d.operand.at].Immediate); block < len(l.program.Blocks) && l.program.Blocks[block].Name == label.Value {
			label.Declared = l.program.Blocks[block].Pos
			s.Operand = label
		}
	}
	return s
}

func (s span) token(text string) syntax.Token {
	return syntax.Token{Pos: s.pos(), End: formulae.Pos(s.end + 1), Value: s.in(text)}
}

func dataTokens(body span, text string) (tokens []syntax.Token) {
	lexed, _ := dataGrammar().Lex("", strings.NewReader(body.in(text))) // the linker reports any fault
	for _, t := range lexed {
		if start := int(body.start) + t.Pos.Offset; !t.EOF() {
			tokens = append(tokens, between(start, start+len(t.Value)).token(text))
		}
	}
	return tokens
}
