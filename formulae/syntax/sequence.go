package syntax

import "sync"

// This file joins the pieces of the grammar into sequences of any length:
//
//	expression = operand { infix operand }
//	list       = expression { "," expression }
//	sequent    = [ [ declaration ] "||" ] [ expression ] "|-" expression
//
// What a bracket holds is read when the resolver comes to it. All of this fails
// by panicking with an *Error.

// A parser holds the tokens and the expressions of some texts.
type parser struct {
	tokens pile[token]
	links  pile[link]
	lists  pile[expression]
}

var idleParsers = sync.Pool{New: func() any { return new(parser) }}

// release ends the life of all that p has read.
func (p *parser) release() {
	p.tokens.reset()
	p.links.reset()
	p.lists.reset()
	idleParsers.Put(p)
}

// A cursor moves through a text, or through the inside of a bracket.
type cursor struct {
	*parser
	rest []token // the last is of class closing
}

func (p *parser) scan(text Text) cursor       { return cursor{p, p.nest(text)} }
func (p *parser) enter(bracket *token) cursor { return cursor{p, bracket.inside} }

func (c *cursor) peek() *token { return &c.rest[0] }

// accept takes the next token if it is wanted, and else returns nil.
func (c *cursor) accept(wanted bool) *token {
	if !wanted {
		return nil
	}
	t := c.peek()
	c.rest = c.rest[1:]
	return t
}

func (c *cursor) at(class class) bool   { return c.peek().class == class }
func (c *cursor) skip(class class) bool { return c.accept(c.at(class)) != nil }

func (c *cursor) expect(value string) {
	if c.accept(c.peek().value == value) == nil {
		panic(expected(Quote(value), c.peek()))
	}
}

// close insists that nothing is left.
func (c *cursor) close() {
	switch last := &c.rest[len(c.rest)-1]; {
	case c.at(closing):
	case last.value == "":
		panic(errorAt(c.peek(), Malformed, "unexpected %s", Quote(c.peek().value)))
	default:
		panic(expected(Quote(last.value), c.peek()))
	}
}

// whole reads a P, which must be all that is left.
func (r *rule[P]) whole(c *cursor) piece[P] {
	p := r.read(c)
	c.close()
	return p
}

// An expression is operands with operators between them, yet without precedence.
type expression []link

type link struct {
	operator *token // before the operand; nil in the first
	piece[operand]
	body expression // of a binder, which reaches as far right as it can
}

func (e expression) start() *token { return e[0].start() }

func (c *cursor) expression() expression {
	first := c.links.size()
	for l := (link{}); ; {
		if l.piece = operands.read(c); l.tree.Binder != nil {
			l.body = c.expression()
		}
		*c.links.add() = l
		t := c.peek()
		if l.operator = c.accept(t.class == infix || t.class == minus || t.value == "div" || t.value == "mod"); l.operator == nil {
			return c.links.finish(first)
		}
	}
}

// last reads an expression, which must be all that is left.
func (c *cursor) last() expression {
	e := c.expression()
	c.close()
	return e
}

// within returns the one expression that a bracket holds.
func (p *parser) within(bracket *token) expression {
	c := p.enter(bracket)
	return c.last()
}

// list returns the expressions that a bracket holds.
func (p *parser) list(bracket *token) []expression {
	c, first := p.enter(bracket), p.lists.size()
	for more := true; more; more = c.skip(comma) {
		e := c.expression()
		*p.lists.add() = e
	}
	c.close()
	return p.lists.finish(first)
}

// comparands returns the expressions that a bracket holds, and the relations between them.
func (p *parser) comparands(bracket *token) (sides []expression, relations []*token) {
	for c := p.enter(bracket); ; {
		sides = append(sides, c.expression())
		t := c.accept(c.at(relation) || c.at(inKeyword))
		if t == nil {
			c.close()
			return sides, relations
		}
		relations = append(relations, t)
	}
}

// sequent reads all that is left. The left side may be nil.
func (c *cursor) sequent() (context piece[declaration], left, right expression) {
	if !c.at(closing) && (c.rest[1].class == colon || c.rest[1].class == comma) {
		context = declarations.read(c)
		c.expect("||")
	} else {
		c.skip(bars)
	}
	if !c.at(turnstile) {
		left = c.expression()
	}
	c.expect("|-")
	return context, left, c.last()
}

// An atom is a step of a path: a word, which may be called, a number, a group or a fact.
type atom struct {
	*token
	call *token // the parentheses after a word, or nil
}

func (l *link) atom(i int) atom {
	s := l.tree.Path[i]
	if t := l.at(&s.Word); t != nil {
		return atom{t, l.at(&s.Arguments)}
	}
	return atom{token: l.at(&s.Other)}
}

// start returns the first token that is no sign.
func (l *link) start() *token {
	if l.tree.Negated {
		return &l.tokens[1]
	}
	return &l.tokens[0]
}

// isAtom reports whether the operand is one atom and nothing else.
func (l *link) isAtom() bool {
	return len(l.tree.Path) == 1 && !l.tree.Negated && l.at(&l.tree.Contents) == nil
}

func (t *token) isEmpty() bool { return len(t.inside) == 1 }
func (t *token) isWord() bool  { return terminals[t.class].Type == wordType }
func (t *token) isGroup() bool { return t.value == "(" }
func (t *token) isFact() bool  { return t.value == "[" }
