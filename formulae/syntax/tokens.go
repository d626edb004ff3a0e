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
	mu       sync.Mutex
	at       map[formulae.Pos]Note
	declared map[*formulae.Var]formulae.Pos
}

// TakeNotes returns the notes on all that is read in s from now on.
func (s *Scope) TakeNotes() *Notes {
	s.notes = &Notes{at: map[formulae.Pos]Note{}, declared: map[*formulae.Var]formulae.Pos{}}
	return s.notes
}

func (n *Notes) declare(name *token, v *formulae.Var) {
	if n != nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.declared[v] = name.pos
	}
}

// note records the role of t, and the variable or else the definition that it names.
func (n *Notes) note(t *token, role Role, v *formulae.Var, def *formulae.Def) {
	if n == nil {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	note := Note{role, n.declared[v]}
	if v == nil && def != nil {
		note.Declared = def.Pos
	}
	n.at[t.pos] = note
}

// Tokens returns the tokens of a text that has been read, up to any faulty one.
func (n *Notes) Tokens(text Text) (tokens []Token) {
	s := scanner{Text: text}
	for t := (token{}); s.next(&t) == nil && t.value != ""; {
		tokens = append(tokens, Token{t.pos, t.end, t.value, n.at[t.pos]})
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
