package forth

import "github.com/talcheck/tal/formulae"

// The layout of data space. Addresses start far from 0, so that a small number is none.
const (
	cellSize    = 8
	origin      = 1 << 28
	spaceSize   = 64 << 20
	outputSize  = 4096           // the output buffer comes first
	systemSize  = 2 * outputSize // then the prelude's variables; strings follow
	baseAddress = origin + outputSize
	firstToken  = 1 << 24
)

// A program is what the parser makes of a text.
type program struct {
	main       *word
	words      []*word // the user's definitions, and the stack words that they use
	tokens     []*word // those whose execution token is taken
	strings    []byte
	objects    int
	settled    []*word          // in that order
	hopes      int              // rounds in progress that rely on a word never returning, and so will be repeated
	followed   int              // see maxFollowed
	dictionary map[string]*word // of the prelude
}

// A word is a definition, as threaded code.
type word struct {
	name   string
	pos    formulae.Pos // 0 in the prelude
	code   []op
	labels int
	object *object // if CREATE made it
	token  int64   // or 0

	recursive bool
	exits     bool // it has EXIT
	compiled  bool // into some definition
	defines   bool // it takes a name from the text, or has DOES>
	executes  bool // it or a callee has EXECUTE
	allots    bool // it or a callee moves HERE
	usesBase  bool // it or a callee may store into BASE
	setsBase  int  // the base that it seems to leave, or 0 for the one that it found
	size      int  // in ops, with those of the callees that are inlined

	effect   *effect // once it is inferred
	progress progress
}

// Words up to these sizes are copied into their callers.
const (
	maxInlined  = 64
	maxTemplate = 400
)

func (w *word) inlined() bool { return !w.recursive && w.size <= maxInlined }

// isTemplate reports whether each use of w needs a copy of its own, since the
// name that it defines, or the effect of the token that it executes, may differ.
func (w *word) isTemplate() bool {
	return w.defines || w.executes && !w.recursive && w.size <= maxTemplate
}

func (w *word) isStackWord() bool {
	return w.pos == 0 && len(w.code) == 1 && w.code[0].kind == opPrimitive && w.code[0].primitive.order != nil
}

func (w *word) newLabel() int64 {
	w.labels++
	return int64(w.labels - 1)
}

func (w *word) add(o op) {
	w.code, w.size = append(w.code, o), w.size+1
	switch o.kind {
	case opCall:
		callee := o.word
		w.recursive = w.recursive || callee == w
		w.executes, w.allots = w.executes || callee.executes, w.allots || callee.allots
		if callee.inlined() {
			w.size += max(callee.size-1, 0)
		}
	case opExecute:
		w.executes = true
	case opExit:
		w.exits = true
	case opSetHere:
		w.allots = true
	case opCreate, opConstant, opDoes:
		w.defines = true
	}
}

// An object is a cell that is computed once, outside definitions: a constant,
// or the address of what CREATE made.
type object struct {
	index  int
	known  bool // at compile time
	value  int64
	holds  *effect // of the execution tokens that it seems to be, or to address
	stored *word   // whose token the text puts there, perhaps after it is used
}

// An op is one step of threaded code.
type op struct {
	kind      opKind
	pos       formulae.Pos
	n         int64
	word      *word
	object    *object
	primitive *primitive
	effect    *effect // of the token, in opExecute
	declared  bool    // the effect comes from a comment
}

type opKind uint8

const (
	opLiteral opKind = iota // n
	opToken                 // of word
	opObject                // push its value
	opBind                  // pop the object's value
	opCall                  // word
	opPrimitive
	opExecute
	opSetHere
	opDepth
	opEach // call word on a copy of each cell of the stack

	opToReturn
	opFromReturn
	opPeekReturn // n cells down
	opIndex      // of the loop whose cells lie n down
	opDo
	opUnloop

	// These name the label n.
	opLabel
	opJump
	opBranch // if the top is zero
	opLoop   // add the top to the index, and jump unless that ends the loop

	opExit

	// These are carried out by the parser, when their word is used outside definitions.
	opCreate
	opConstant
	opDoes // word
)

func (k opKind) hasLabel() bool { return opLabel <= k && k <= opLoop }
