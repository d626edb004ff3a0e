package reader

import (
	"context"
	"iter"
	"slices"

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
	// Faulty marks one that no program could have, whatever its formulae say.
	Faulty bool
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

// Outline returns the statements of src, with all notes, and the errors that
// [Read] gives. Despite those it outlines as much as it can.
func Outline(ctx context.Context, src *diag.Source) (outline []Statement, errs []diag.Diagnostic) {
	notes := syntax.NewNotes(len(src.Text), true)
	_, errs = readNoting(ctx, src, notes)
	for s := range Statements(src, notes) {
		if ctx.Err() != nil {
			return nil, errs
		}
		s.Tokens = slices.Clone(s.Tokens)
		outline = append(outline, s)
	}
	return outline, errs
}

// Roles returns the roles of the tokens of src, and the errors that [Read] gives.
func Roles(ctx context.Context, src *diag.Source) (*syntax.Notes, []diag.Diagnostic) {
	notes := syntax.NewNotes(len(src.Text), false)
	_, errs := readNoting(ctx, src, notes)
	return notes, errs
}

// Statements yields the statements of src, with notes if there are any. Each
// overwrites the tokens of the one before.
func Statements(src *diag.Source, notes *syntax.Notes) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		set, start, refusal := readMachine(src)
		if refusal != nil {
			return
		}
		text, s := src.Text, newScanner(set, len(src.Text))
		statement := Statement{Kind: Directive, Head: between(skipSpace(text, 0), start).token(text)}
		for yield(statement) {
			if start = skipSpace(text, start); start == len(text) {
				return
			}
			s.restart(text)
			start = s.describe(&statement, start, notes)
		}
	}
}

// describe scans the statement at start, and returns the offset after it.
func (s *scanner) describe(statement *Statement, start int, notes *syntax.Notes) (end int) {
	end = s.line(start)
	*statement = Statement{Tokens: statement.Tokens[:0], Faulty: s.faults != nil}
	it := item{kind: operandItem}
	switch {
	case s.symbols != nil:
		it = s.symbols[0].item
	case s.exports != nil:
		it.kind = importItem // the two lists are written alike
	case len(s.items) > 0:
		it = s.items[0]
		if last := s.items[len(s.items)-1]; last.kind == operandItem && notes.At(last.name.pos()).Declared != 0 {
			statement.Operand = last.name.token(s.text)
			statement.Operand.Note = notes.At(last.name.pos())
		}
	}
	head := between(start, int(it.name.end))
	switch it.kind {
	case labelItem:
		head = between(start, afterColon(s.text, it.name))
	case importItem:
		head = wordAt(s.text, start)
	case operandItem:
		head = trimmed(s.text, start, end)
	}
	statement.Kind, statement.Head = statementKinds[it.kind], head.token(s.text)
	statement.Tokens = notes.AppendTokens(statement.Tokens, between(int(head.end), max(int(head.end), end)).text(s.text))
	return end
}

func (s span) token(text string) syntax.Token {
	return syntax.Token{Pos: s.pos(), End: formulae.Pos(s.end + 1), Value: s.in(text)}
}
