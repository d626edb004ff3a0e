package generate

import (
	"fmt"
	"slices"
	"strings"
)

// A kamValue is what a generator knows of a Mini-KAM value.
type kamValue struct {
	kind           kamKind
	region, object int
	index          int // of a cell in its object, or of a slot from the stack's bottom
}

type kamKind uint8

const (
	junk kamKind = iota
	integer
	handle
	cellPointer
	slotPointer
	exit          // the label finish
	counter       // a loop's, in a slot that only the loop touches
	returnAddress // likewise
)

type kamRegion struct{ live, visible bool }

type kamObject struct {
	region  int
	cells   []kamValue
	visible bool
}

// A kamState is what a generator knows of the machine. Region i is named ri,
// object i is ai, and slot i is at stack.(l-i).
type kamState struct {
	acc1, acc2 kamValue
	stack      []kamValue
	regions    []kamRegion
	objects    []kamObject

	hidden  int    // the slots that a function sees only as its variable t
	returns string // the type of its return address, or "" in main
	// outer is what existed when the present function, loop or arm began. It may
	// not be popped or ended, and in a loop or an arm it keeps its types.
	outer  struct{ slots, regions, objects int }
	frozen bool
}

func (s kamState) clone() kamState {
	s.stack, s.regions, s.objects = slices.Clone(s.stack), slices.Clone(s.regions), slices.Clone(s.objects)
	for i := range s.objects {
		s.objects[i].cells = slices.Clone(s.objects[i].cells)
	}
	return s
}

// enter makes all that exists outer.
func (s *kamState) enter(frozen bool) {
	s.outer.slots, s.outer.regions, s.outer.objects, s.frozen = len(s.stack), len(s.regions), len(s.objects), frozen
}

func (s *kamState) owns(region int) bool { return s.regions[region].live && s.regions[region].visible }

// slot returns a pointer to the slot i places above the top.
func (s *kamState) slot(i int) kamValue {
	return kamValue{kind: slotPointer, index: len(s.stack) - 1 - i}
}

// cell returns the cell i places past a pointer, or nil if that may not be used.
func (s *kamState) cell(p kamValue, i int) (cell *kamValue, outer bool) {
	switch p.kind {
	case slotPointer:
		if i = p.index - i; s.hidden <= i && i < len(s.stack) && s.stack[i].kind < counter {
			return &s.stack[i], i < s.outer.slots
		}
	case cellPointer:
		if o := s.objects[p.object]; s.owns(p.region) && o.visible && i < len(o.cells) {
			return &o.cells[i], p.object < s.outer.objects
		}
	}
	return nil, false
}

func (s *kamState) load(p kamValue, i int) bool {
	cell, _ := s.cell(p, i)
	if cell != nil {
		s.acc1 = *cell
	}
	return cell != nil
}

func (s *kamState) store(p kamValue, i int) bool {
	cell, outer := s.cell(p, i)
	if cell == nil || outer && s.frozen && *cell != s.acc1 {
		return false
	}
	*cell = s.acc1
	return true
}

// try runs an instruction if it is surely safe, and reports whether it was.
func (s *kamState) try(mnemonic string, i int) bool {
	r := s.acc1.region
	switch mnemonic {
	case "immed1":
		s.acc1 = kamValue{kind: integer}
	case "immed2":
		s.acc2 = kamValue{kind: integer}
	case "immed1 finish":
		s.acc1 = kamValue{kind: exit}
	case "swap":
		s.acc1, s.acc2 = s.acc2, s.acc1
	case "push":
		s.stack = append(s.stack, s.acc1)
	case "pop":
		if len(s.stack) == s.outer.slots {
			return false
		}
		s.acc1, s.stack = s.stack[len(s.stack)-1], s.stack[:len(s.stack)-1]
	case "stackAddr":
		s.acc1 = s.slot(i)
	case "selectStack":
		return s.load(s.slot(0), i)
	case "storeStack":
		return s.store(s.slot(0), i)
	case "select":
		return s.load(s.acc1, i)
	case "store":
		return s.store(s.acc2, i)
	case "letRgnInf":
		s.acc1 = kamValue{kind: handle, region: len(s.regions)}
		s.regions = append(s.regions, kamRegion{live: true, visible: true})
	case "endRgnInf":
		if s.acc1.kind != handle || !s.owns(r) || r < s.outer.regions {
			return false
		}
		s.regions[r].live = false
	case "alloc":
		if s.acc1.kind != handle || !s.owns(r) || s.frozen && r < s.outer.regions {
			return false
		}
		s.acc1 = kamValue{kind: cellPointer, region: r, object: len(s.objects)}
		s.objects = append(s.objects, kamObject{r, make([]kamValue, i), true})
	default: // arithmetic
		return s.acc1.kind == integer && s.acc2.kind == integer
	}
	return true
}

// hideUnreachable leaves visible only what the registers and visible slots lead to.
func (s *kamState) hideUnreachable() {
	before := s.clone()
	for i := range s.regions {
		s.regions[i].visible = false
	}
	for i := range s.objects {
		s.objects[i].visible = false
	}
	var reach func(values ...kamValue)
	reach = func(values ...kamValue) {
		for _, v := range values {
			if v.kind != handle && v.kind != cellPointer || !before.owns(v.region) {
				continue
			}
			s.regions[v.region].visible = true
			if v.kind == cellPointer && before.objects[v.object].visible && !s.objects[v.object].visible {
				s.objects[v.object].visible = true
				reach(s.objects[v.object].cells...)
			}
		}
	}
	reach(s.acc1, s.acc2)
	reach(s.stack[s.hidden:]...)
}

// names returns the names of the regions and objects from the given ones on.
func (s *kamState) names(region, object int) (names []string) {
	for ; region < len(s.regions); region++ {
		names = append(names, fmt.Sprint("r", region))
	}
	for ; object < len(s.objects); object++ {
		names = append(names, fmt.Sprint("a", object))
	}
	return names
}

func slotName(index int) string { return fmt.Sprintf("(l%+d)", -index) }

func (s *kamState) typeOf(v kamValue) string {
	switch v.kind {
	case integer, counter:
		return "int"
	case handle:
		return fmt.Sprintf("S(r%d)", v.region)
	case cellPointer:
		return fmt.Sprintf("S(r%d.a%d)", v.region, v.object)
	case slotPointer:
		return "S(stack." + slotName(v.index) + ")"
	case exit:
		return "code { acc1[int] * top }"
	case returnAddress:
		return s.returns
	}
	return "_"
}

// formula describes the state exactly, in one of many ways.
func (s *kamState) formula(d dice) string {
	parts := []string{"sp[" + s.typeOf(s.slot(0)) + "]", "acc1[" + s.typeOf(s.acc1) + "]", "acc2[" + s.typeOf(s.acc2) + "]"}
	stack := []string{"more<", slotName(len(s.stack)) + "[_]"} // a free slot fixes the reserve's edge
	if len(s.stack) > s.hidden && !d.oneIn(4) {
		stack = stack[:1]
	}
	for i := len(s.stack) - 1; i >= s.hidden; i-- {
		stack = append(stack, slotName(i)+"["+s.typeOf(s.stack[i])+"]")
	}
	if s.returns != "" {
		stack, parts = append(stack, "t"), append(parts, "h")
	}
	parts = append(parts, "stack["+strings.Join(stack, " :: ")+"]")
	for r := range s.regions {
		if s.owns(r) && slices.Contains(s.stack[s.hidden:], kamValue{kind: handle, region: r}) && d.oneIn(4) {
			parts = append(parts, fmt.Sprintf("(exists n:N. r%d[live * next[S(r%[1]d.n)] * (n[_] :: more>)])", r))
		} else if s.owns(r) {
			parts = append(parts, fmt.Sprintf("region(r%d)", r))
		}
	}
	for a, o := range s.objects {
		if !o.visible || !s.owns(o.region) || len(o.cells) == 0 {
			continue
		}
		var types []string
		for _, v := range o.cells {
			types = append(types, s.typeOf(v))
		}
		parts = append(parts, fmt.Sprintf(pick(d, "r%d.a%d[%s]", "r%d[a%d[%s]]"), o.region, a, strings.Join(types, ", ")))
	}
	return d.star(parts)
}

// variables declares those that a formula of the state may mention.
func (s *kamState) variables() string {
	list := strings.Join(append(s.names(0, 0), "l:N"), ", ")
	if s.returns != "" {
		list += ", t, h:F"
	}
	return list
}
