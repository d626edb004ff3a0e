package syntax

import "github.com/talcheck/tal/formulae"

// A Part of static data is written Form(Arguments). Each argument is a word, a
// string in its quotes, or a number with its sign.
type Part struct {
	Form      Token
	Arguments []Token
}

// Data reads "= part :: part ...".
func (s *Scope) Data(text Text) ([]Part, error) {
	return resolve(s, text, func(r *resolver, c *cursor) (parts []Part) {
		c.expect("=")
		for more := true; more; more = c.accept(c.peek().value == "::") != nil {
			f := forms.read(c)
			parts = append(parts, Part{f.at(&f.tree.Name).export(), r.data(f.at(&f.tree.Arguments))})
		}
		c.close()
		return parts
	})
}

func (p *parser) data(bracket *token) []Token {
	c, values := p.enter(bracket), make([]Token, 0, len(bracket.inside)/2)
	for more := true; more; more = c.skip(comma) {
		d := data.read(&c)
		value := d.at(&d.tree.Value).export()
		if sign := &d.tokens[0]; sign.class == minus {
			value.Pos, value.Value = sign.pos, "-"+value.Value
		}
		values = append(values, value)
	}
	c.close()
	return values
}

// DeclareAtom lets formulae name a new constant atom. It reports whether the
// atom's name is one that they could use, and has no meaning yet.
func (s *Scope) DeclareAtom(atom *formulae.Var) bool {
	if _, known := s.term(atom.Name); known || formulae.Reserved(atom.Name, formulae.KindName) {
		return false
	}
	s.atoms[atom.Name] = atom
	return true
}
