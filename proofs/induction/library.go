package induction

import (
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
)

// A Library has the lemmas that the user has stated. The zero Library is empty.
type Library struct {
	// Forward are those that are no clauses.
	Forward []*Lemma

	clauses map[conclusion][]*Lemma
	count   int
}

// A conclusion is a definition, seen from the root or from another place.
type conclusion struct {
	def    *formulae.Def
	atRoot bool
}

// Update adds the theorems that follow those which the library has.
func (b *Library) Update(theorems []*logic.Theorem) {
	for ; b.count < len(theorems); b.count++ {
		lemma := newLemma(theorems[b.count].Sequent())
		if lemma.stated, lemma.Number = true, b.count; lemma.Head == nil {
			b.Forward = append(b.Forward, lemma)
			continue
		}
		if b.clauses == nil {
			b.clauses = map[conclusion][]*Lemma{}
		}
		head := conclusion{lemma.Head.Def, lemma.Place.IsRoot()}
		b.clauses[head] = append(b.clauses[head], lemma)
	}
}

// Clauses returns the lemmas that conclude a definition, seen from the root or not as a place is.
func (b *Library) Clauses(def *formulae.Def, at formulae.Term) []*Lemma {
	return b.clauses[conclusion{def, at.IsRoot()}]
}
