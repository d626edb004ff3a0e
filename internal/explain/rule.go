package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/internal/picture"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
)

// rule says in words how a step is typed.
func rule(program, annotated *talcheck.Program, s *talcheck.Step) string {
	if s.Split {
		return "This depends on a choice in the formula. Type the line again in each case."
	}
	n := &narrator{program: program, annotated: annotated, values: []string{""}}
	switch in := s.Instruction; {
	case in == nil:
		n.arrive(s.Block)
	case in.Opcode == machine.OpHint:
		n.say("%s", hints[program.Hints[in.Immediate].Kind])
	default:
		program.Set.Step(n, in)
	}
	var sentences []string
	if len(n.lookups) > 0 {
		sentences = append(sentences, "Look up "+list(n.lookups)+".")
	}
	for _, class := range []machine.Class{machine.IsInteger, machine.IsIntegerOrPlace} {
		if needs := n.needs[class]; len(needs) > 0 {
			sentences = append(sentences, "Need "+[]string{"an integer", "an integer or a place"}[class]+" in "+list(needs)+".")
		}
	}
	if sentences = append(sentences, n.sentences...); len(n.updates) > 0 {
		sentences = append(sentences, "Update "+list(n.updates)+".")
	}
	if sentences = append(sentences, n.control...); len(sentences) == 0 {
		return "Nothing changes."
	}
	return strings.Join(sentences, " ")
}

var hints = map[machine.HintKind]string{
	machine.Assert:      "Prove the assertion, and go on from it.",
	machine.Fold:        "Replace the definition's body by its name.",
	machine.Unfold:      "Replace the definition's name by its body.",
	machine.Instantiate: "Use these values for the variables of the next jump's target.",
	machine.Share:       "Give up the cells, for a ref that may be copied.",
}

// list names the registers, and then the cells and the flags.
func list(items []string) string {
	slices.SortStableFunc(items, func(a, b string) int { return strings.Count(a, "the ") - strings.Count(b, "the ") })
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// A narrator is a machine that tells what it is asked to do. An instruction's
// one definition, run here, is its rule in words.
type narrator struct {
	program, annotated *talcheck.Program
	values             []string // how to speak of each; "" if there is no short way
	labels             map[machine.Value]int
	calling            bool
	lookups, updates   []string
	needs              [2][]string
	sentences, control []string
}

func (n *narrator) value(words string) machine.Value {
	n.values = append(n.values, words)
	return machine.Value(len(n.values) - 1)
}

func (n *narrator) say(format string, args ...any) {
	n.sentences = append(n.sentences, fmt.Sprintf(format, args...))
}

func note(items *[]string, item string) {
	if item != "" && !slices.Contains(*items, item) {
		*items = append(*items, item)
	}
}

func (n *narrator) cell(address machine.Value) string {
	if set := n.program.Set; set.Regions != nil && !strings.HasPrefix(n.values[address], set.Dialect.Registers[set.StackPointer].Name) {
		note(&n.sentences, "For a cell in a region r, need region(r).")
	}
	if n.values[address] == "" {
		return "the addressed cell"
	}
	return "the cell [" + n.values[address] + "]"
}

func (n *narrator) name(block int) string {
	return picture.Shorten(n.program.Blocks[block].Name, maxListing)
}

func (n *narrator) Integer(i int64) machine.Value { return n.value(fmt.Sprint(i)) }
func (n *narrator) Junk() machine.Value           { return n.value("") }

func (n *narrator) Label(block int) machine.Value {
	v := n.value(n.name(block))
	n.labels = map[machine.Value]int{v: block}
	return v
}

func (n *narrator) ReturnAddress() machine.Value {
	n.calling = true
	return n.value("")
}

func (n *narrator) Register(r machine.Register) machine.Value {
	name := n.program.Set.Dialect.Registers[r].Name
	note(&n.lookups, name)
	return n.value(name)
}

func (n *narrator) SetRegister(r machine.Register, _ machine.Value) {
	note(&n.updates, n.program.Set.Dialect.Registers[r].Name)
}

func (n *narrator) Offset(address machine.Value, k int64) machine.Value {
	if k == 0 || n.values[address] == "" {
		return address
	}
	return n.value(fmt.Sprintf("%s%+d", n.values[address], k))
}

func (n *narrator) Load(address machine.Value, _ machine.Width) machine.Value {
	cell := n.cell(address)
	note(&n.lookups, cell)
	return n.value(cell)
}

func (n *narrator) Store(address machine.Value, _ machine.Width, _ machine.Value) {
	note(&n.updates, n.cell(address))
}

func (n *narrator) Need(v machine.Value, _ machine.Width, class machine.Class) machine.Value {
	note(&n.needs[class], n.values[v])
	return v
}

func (n *narrator) Compute(op machine.Op, _ machine.Width, a, b machine.Value) machine.Value {
	sign, x, y := map[machine.Op]string{machine.Add: "+", machine.Mul: "*"}[op], n.values[a], n.values[b]
	if sign == "" || x == "" || y == "" {
		return n.value("")
	}
	return n.value(strings.ReplaceAll(x+sign+y, "+-", "-"))
}

func (n *narrator) Extract(v machine.Value, _ uint8, _ machine.Width, _ bool) machine.Value { return v }

func (n *narrator) Insert(machine.Value, uint8, machine.Width, machine.Value) machine.Value {
	return n.value("")
}

func (n *narrator) Divide(_ machine.Width, _ bool, _, _, _ machine.Value) (quotient, remainder machine.Value) {
	n.say("Prove that the divisor is not 0, and that the quotient fits.")
	return n.value(""), n.value("")
}

func (n *narrator) Select(_, _, _ machine.Value) machine.Value { return n.value("") }

func (n *narrator) SetFlags(machine.FlagGroup, machine.Flags) { note(&n.updates, "the flags") }

func (n *narrator) Flags(machine.FlagGroup) machine.Flags {
	note(&n.lookups, "the flags")
	return machine.Flags{}
}

func (n *narrator) NewRegion() machine.Value {
	n.say("Gain region(r), for a new name r.")
	return n.value("")
}

func (n *narrator) EndRegion(machine.Value) { n.say("Give up region(r), and gain r[dead].") }

func (n *narrator) Allocate(_ machine.Value, cells int64) machine.Value {
	n.say("Need region(r), and gain junk(r.a, %d), for a new name a.", cells)
	return n.value("")
}

func (n *narrator) Branch(_ machine.Value, block int) {
	n.control = append(n.control, "Type both arms, and let each learn from the test.")
	n.arrive(block)
}

func (n *narrator) Jump(target machine.Value) {
	if block, direct := n.labels[target]; direct {
		n.arrive(block)
	} else {
		n.control = append(n.control, "Prove the precondition in the target's code type.")
	}
	if n.calling {
		n.control = append(n.control, "Go on from what it promises its return address.")
	}
}

func (n *narrator) arrive(block int) {
	switch {
	case n.program.Blocks[block].Type != nil:
		n.control = append(n.control, "Prove the annotation of "+n.name(block)+".")
	case n.annotated.Blocks[block].Type != nil:
		n.control = append(n.control, "Prove the annotation inferred for "+n.name(block)+".")
	default:
		n.control = append(n.control, "Go on at "+n.name(block)+", which needs no annotation.")
	}
}

func (n *narrator) Halt(machine.Value) { n.control = append(n.control, "Stop, whatever is left.") }
func (n *narrator) Abort()             { n.control = append(n.control, "Abort, which is always safe.") }
