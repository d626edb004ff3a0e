package syntax

import (
	"sync"

	"github.com/talcheck/tal/formulae"
)

// This file serves tools that work on the text: the formatter and the editor.

// A Token is a word or a symbol of a text.
type Token struct {
	Pos, End formulae.Pos
	Value    string // its ASCII spelling
	Note
}

func (t *token) export() Token { return Token{Pos: t.pos, End: t.end, Value: t.value} }

// A Note is what reading a text showed about one token.
type Note struct {
	Role     Role
	Declared formulae.Pos // of the variable or definition that it names, or 0
}

// A Role tells apart tokens that are spelled alike.
type Role uint8

const (
	Unnoted     Role = iota
	TermName         // a variable or an atom, in a term
	FormulaName      // a keyword, a variable or a definition, in a formula
	Arithmetic       // the operator of a product or a division
)

// Notes collects notes by position. Goroutines may share them, and nil keeps none.
type Notes struct {
	roles    []Role
	declared []formulae.Pos // nil if only roles are noted

	mu        sync.Mutex
	variables map[*formulae.Var]formulae.Pos
}

// NewNotes returns empty notes on a source of that many bytes, for roles alone
// or for declarations too.
func NewNotes(size int, declarations bool) *Notes {
	n := &Notes{roles: make([]Role, size+1)}
	if declarations {
		n.declared, n.variables = make([]formulae.Pos, size+1), map[*formulae.Var]formulae.Pos{}
	}
	return n
}

// TakeNotes has all that is read in s from now on noted in n.
func (s *Scope) TakeNotes(n *Notes) { s.notes = n }

// HasDeclarations reports whether n notes more than roles.
func (n *Notes) HasDeclarations() bool { return n != nil && n.declared != nil }

// Declare notes where a variable or an atom is declared.
func (n *Notes) Declare(v *formulae.Var, at formulae.Pos) {
	if n.HasDeclarations() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.variables[v] = at
	}
}

// Refer notes where the name at a position is declared.
func (n *Notes) Refer(at, declared formulae.Pos) {
	if n.HasDeclarations() {
		n.declared[at] = declared
	}
}

// Repeat gives a text the roles of a like one, which has been read.
func (n *Notes) Repeat(text Text, like formulae.Pos) {
	if n != nil {
		copy(n.roles[text.Pos:], n.roles[like:][:len(text.Body)])
	}
}

// note records the role of t, and the variable or else the definition that it names.
func (n *Notes) note(t *token, role Role, v *formulae.Var, def *formulae.Def) {
	if n == nil {
		return
	}
	switch n.roles[t.pos] = role; {
	case !n.HasDeclarations():
	case v != nil:
		n.mu.Lock()
		defer n.mu.Unlock()
		n.declared[t.pos] = n.variables[v]
	case def != nil:
		n.declared[t.pos] = def.Pos
	}
}

// At returns the note on the token at a position.
func (n *Notes) At(pos formulae.Pos) (note Note) {
	if n != nil {
		note.Role = n.roles[pos]
	}
	if n.HasDeclarations() {
		note.Declared = n.declared[pos]
	}
	return note
}

// AppendTokens appends the tokens of a text, up to any faulty one.
func (n *Notes) AppendTokens(tokens []Token, text Text) []Token {
	s := scanner{Text: text}
	for t := (token{}); len(tokens) < MaxTokens && s.next(&t) == nil && t.value != ""; {
		tokens = append(tokens, Token{t.pos, t.end, t.value, n.At(t.pos)})
	}
	return tokens
}

// Unicode returns the token's Unicode spelling, or its ASCII one if it has no other.
func (t Token) Unicode() string {
	if t.Role == Arithmetic || t.Value == "top" && t.Role != FormulaName {
		return t.Value
	}
	for _, table := range [...][]symbol{symbols[:], reserves[:]} {
		for _, s := range table {
			if s.value == t.Value && s.written != t.Value {
				return s.written
			}
		}
	}
	return t.Value
}
