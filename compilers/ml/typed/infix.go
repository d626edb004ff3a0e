package typed

import (
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck/diag"
)

// A fixity says how an infix operator groups.
type fixity struct {
	precedence int
	right      bool
}

// A term is an atom of an expression or a pattern.
type term struct {
	node  *Node
	infix *fixity // nil unless it is an operator
}

// fixityOf returns nil unless a name is infix here.
func (c *checker) fixityOf(name string, op bool) *fixity {
	if op {
		return nil
	}
	return lookUp(c.scope, fixities, name)
}

// group turns a run of terms into applications, by precedence climbing.
func group(terms []term, apply func(function, arg *Node) *Node) *Node {
	end := terms[len(terms)-1].node.Pos
	var climb func(least int) *Node
	climb = func(least int) *Node {
		if len(terms) == 0 {
			syntax.Fail(diag.MLSyntax, end, "this infix operator has no right operand; one that starts with if, case, fn or while needs parentheses")
		} else if terms[0].infix != nil {
			syntax.Fail(diag.MLSyntax, terms[0].node.Pos, "this infix operator has no left operand; write op before it to pass it, or ~ to negate")
		}
		left := terms[0].node
		for terms = terms[1:]; len(terms) > 0 && terms[0].infix == nil; terms = terms[1:] {
			left = apply(left, terms[0].node)
		}
		for len(terms) > 0 && terms[0].infix.precedence >= least {
			operator, next := terms[0], terms[0].infix.precedence
			if terms = terms[1:]; !operator.infix.right {
				next++
			}
			left = apply(operator.node, tuple(operator.node.Pos, left, climb(next)))
		}
		return left
	}
	return climb(0)
}

// tuple returns a tuple of expressions or of patterns. One field is itself.
func tuple(pos formulae.Pos, fields ...*Node) *Node {
	if len(fields) == 1 {
		return fields[0]
	}
	n := &Node{Op: Tuple, Pos: pos, Type: product(), Args: fields}
	for _, field := range fields {
		n.Type.Args = append(n.Type.Args, field.Type)
	}
	return n
}
