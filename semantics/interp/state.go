package interp

import (
	"fmt"
	"maps"
	"slices"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
)

// Register returns what a register holds.
func (m *Machine) Register(r machine.Register) semantics.Value { return m.value(m.registers[r]) }

// SetRegister puts a value in a register.
func (m *Machine) SetRegister(r machine.Register, v semantics.Value) { m.registers[r] = m.word(v) }

// Value returns what a handle stands for, during a call of [Machine.Do].
func (m *Machine) Value(handle machine.Value) semantics.Value { return m.value(m.values[handle]) }

// Bits returns the integer by which a handle's value is compared.
func (m *Machine) Bits(handle machine.Value) int64 {
	w, _ := m.values[handle].address()
	return w.bits
}

// Offset returns the offset of a handle's place, or else its integer.
func (m *Machine) Offset(handle machine.Value) int64 { return m.values[handle].bits }

// Load returns width bytes from p on, zero-extended, if they are in memory.
// Where a place holds a whole value, width is [machine.Word].
func (m *Machine) Load(p semantics.Place, width machine.Width) (v semantics.Value, ok bool) {
	at := m.locate(p)
	if !m.areas[at.ref].owns(at.bits, m.places(width)) {
		return semantics.Junk, false
	}
	return m.value(m.read(at, width)), true
}

// Store writes the low width bytes of v from p on, if those places are in memory.
func (m *Machine) Store(p semantics.Place, width machine.Width, v semantics.Value) (ok bool) {
	at := m.locate(p)
	if ok = m.areas[at.ref].owns(at.bits, m.places(width)); ok {
		m.write(at, width, m.word(v))
	}
	return ok
}

// Clone returns a machine in the same state that shares nothing with m that
// either will change.
func (m *Machine) Clone() *Machine {
	for i := range m.areas {
		m.atom(int32(i)) // so that both use the same atoms
	}
	c := *m
	c.statics = maps.Clone(m.statics)
	c.registers, c.values, c.outside = slices.Clone(m.registers), make([]word, 1, 32), slices.Clip(m.outside)
	c.areas, c.regions, c.straddling = slices.Clone(m.areas), slices.Clone(m.regions), maps.Clone(m.straddling)
	c.pages, c.stacks = make(map[pageKey]*page, len(m.pages)), make([]pageHeap, len(m.stacks))
	c.named, c.spare = maps.Clone(m.named), slices.Clone(m.spare)
	clear(c.recent[:])
	for key, p := range m.pages {
		copied := *p
		c.pages[key] = &copied
	}
	for i, stack := range m.stacks {
		for _, p := range stack {
			c.stacks[i] = append(c.stacks[i], c.pages[p.pageKey])
		}
	}
	return &c
}

// atom returns an area's atom. The run's regions are r1, r2 and so on, and the
// objects in each are a1, a2 and so on.
func (m *Machine) atom(index int32) semantics.Atom {
	a := &m.areas[index]
	if a.atom == nil {
		letter := 'r'
		if a.parent.kind == isPlace {
			letter = 'a'
		}
		a.atom = formulae.NewAtom(fmt.Sprintf("%c%d", letter, a.serial))
		m.named[areaName{a.atom, a.parent}] = index
	}
	return a.atom
}

func (m *Machine) place(w word) semantics.Place {
	if w.kind != isPlace {
		return semantics.Place{}
	}
	return m.place(m.areas[w.ref].parent).Child(semantics.Name{Atom: m.atom(w.ref), Offset: w.bits})
}

// locate is the inverse of place. It makes any area that is missing.
func (m *Machine) locate(p semantics.Place) word {
	if p.IsRoot() {
		return word{}
	}
	parent := m.locate(p.Parent())
	i, known := m.named[areaName{p.Atom, parent}]
	if !known {
		a := area{atom: p.Atom, parent: parent, region: m.regionAt[parent]}
		if m.flat {
			a.addressable = p.Depth() == 1 && p.Atom.Register == 0
		} else {
			a.addressable = a.region != 0 || p.Depth() == 2 && parent == m.stack
		}
		i = m.newArea(a).ref
	}
	return word{kind: isPlace, ref: i, bits: p.Offset}
}

func (m *Machine) value(w word) semantics.Value {
	switch w.kind {
	case isPlace:
		return semantics.Pointer(m.place(w))
	case isLabel:
		label := semantics.Label{Name: m.program.Blocks[w.ref].Name, Block: int(w.ref), Resume: int(w.bits)}
		if label.Resume > 0 {
			label.Name = fmt.Sprintf("%s+%d", label.Name, label.Resume)
		}
		return semantics.Code(label)
	case isOutside:
		return semantics.Code(m.outside[w.ref])
	case isLive:
		return semantics.Live
	case isDead:
		return semantics.Dead
	}
	return semantics.Bytes(w.bits, w.known)
}

// word is the inverse of value.
func (m *Machine) word(v semantics.Value) word {
	switch v.Kind {
	case semantics.IsPlace:
		return m.locate(v.Place)
	case semantics.IsLabel:
		if v.Label.Block != semantics.Outside {
			return word{kind: isLabel, ref: int32(v.Label.Block), bits: int64(v.Label.Resume)}
		}
		if !slices.Contains(m.outside, *v.Label) {
			m.outside = append(m.outside, *v.Label)
		}
		return word{kind: isOutside, ref: int32(slices.Index(m.outside, *v.Label))}
	case semantics.IsLive:
		return word{kind: isLive}
	case semantics.IsDead:
		return word{kind: isDead}
	}
	return word{bits: v.Integer, known: v.Known}
}
