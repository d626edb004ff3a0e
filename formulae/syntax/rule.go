package syntax

import (
	"cmp"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A rule reads the production P. Participle is shown only the classes of the
// tokens, so its answer holds for every text of that shape, and is kept.
type rule[P any] struct {
	due string // what to say is missing, if P does not even start

	build  sync.Once
	parser *participle.Parser[P]

	known    shape[P]
	learning sync.Mutex
	size     int // of known
}

// maxShapes bounds what one rule keeps, to a few megabytes.
const maxShapes = 1 << 14

// A shape is a sequence of classes, as a node of a trie. It has a tree if all
// but its last class make up a P.
type shape[P any] struct {
	next [len(terminals)]atomic.Pointer[shape[P]]
	tree atomic.Pointer[P]
}

// A slot stands in a tree for a token of whichever text has that shape.
type slot = lexer.Token

// A piece is a tree, with the tokens that its slots stand for.
type piece[P any] struct {
	tree   *P
	tokens []token
}

// at returns the token in a slot, or nil if the slot is empty.
func (p piece[P]) at(s *slot) *token {
	if s.Type == 0 {
		return nil
	}
	return &p.tokens[s.Pos.Offset]
}

// read takes a P from the cursor.
func (r *rule[P]) read(c *cursor) piece[P] {
	tree, length := r.recall(c.rest)
	if tree == nil {
		tree, length = r.parse(c.rest)
		r.learn(c.rest[:length+1], tree)
	}
	p := piece[P]{tree, c.rest[:length]}
	c.rest = c.rest[length:]
	return p
}

func (r *rule[P]) recall(tokens []token) (tree *P, length int) {
	for s := &r.known; ; length++ {
		if s = s.next[tokens[length].class].Load(); s == nil {
			return nil, 0
		}
		if tree = s.tree.Load(); tree != nil {
			return tree, length
		}
	}
}

func (r *rule[P]) learn(tokens []token, tree *P) {
	if len(tokens) > maxShapes {
		return
	}
	r.learning.Lock()
	defer r.learning.Unlock()
	if r.size > maxShapes {
		for i := range r.known.next {
			r.known.next[i].Store(nil)
		}
		r.size = 0
	}
	s := &r.known
	for _, t := range tokens {
		next := &s.next[t.class]
		if next.Load() == nil {
			next.Store(new(shape[P]))
			r.size++
		}
		s = next.Load()
	}
	s.tree.Store(tree)
}

// parse asks participle, and shows it more of the tokens until it stops short of their end.
func (r *rule[P]) parse(tokens []token) (tree *P, length int) {
	r.build.Do(func() { r.parser = participle.MustBuild[P](participle.Lexer(vocabulary{}), participle.UseLookahead(0)) })
	for shown := 8; ; shown = min(8*shown, maxPiece+1) {
		stream, _ := lexer.Upgrade(&classStream{tokens: tokens[:min(shown, len(tokens))]}) // which never fails
		tree, err := r.parser.ParseFromLexer(stream, participle.AllowTrailing(true))
		switch length = stream.Cursor(); {
		case length > maxPiece:
			panic(errorAt(&tokens[0], TooLarge, "a binder or a header has more than %d tokens outside brackets", maxPiece))
		case length == shown:
		case err != nil:
			panic(expected(r.missing(err, length), &tokens[length]))
		default:
			return tree, length
		}
	}
}

// missing finds what was due in participle's error, which quotes the grammar.
func (r *rule[P]) missing(err error, read int) string {
	var rest string
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		_, rest, _ = strings.Cut(unexpected.Message(), " (expected ")
	}
	due, _, _ := strings.Cut(strings.Trim(rest, "()"), " ")
	switch {
	case read == 0 || due == "":
		return cmp.Or(r.due, "a declaration")
	case due == "Step":
		return "a term"
	case due == "CodeType":
		return `"{"`
	case strings.HasPrefix(due, `"`):
		return Quote(due[1:2])
	}
	return "a name"
}
