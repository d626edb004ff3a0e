package syntax

import "github.com/talcheck/tal/formulae"

// DeclareAtom lets formulae name a new constant atom. It reports whether the
// atom's name is one that they could use, and has no meaning yet.
func (s *Scope) DeclareAtom(atom *formulae.Var) bool {
	if _, known := s.term(atom.Name); known || formulae.Reserved(atom.Name, formulae.KindName) {
		return false
	}
	s.atoms[atom.Name] = atom
	return true
}
