package formulae

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// Reserved reports whether a variable of kind k may not have this name. Terms
// and formulae never stand in the same position, so a term may be called top.
func Reserved(name string, k Kind) bool {
	switch name {
	case "forall", "exists", "code", "in", "def", "nil", "_":
		return true
	case "emp", "top", "false", "int", "char", "bool", "live", "dead", "u8", "i8", "u16", "i16", "u32", "i32":
		return !k.IsTerm()
	}
	return false
}

// StartsName reports whether a name may start with r.
func StartsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// ContinuesName reports whether r may follow the first character of a name.
func ContinuesName(r rune) bool {
	return StartsName(r) || r == '\'' || unicode.IsNumber(r) || unicode.IsMark(r)
}

// spellings gives each variable a name that parses and that no other has.
type spellings struct {
	of        map[*Var]string
	owner     map[string]*Var // nil for the name of a definition
	registers map[string]bool
	tried     map[string]int // how many suffixes each name has used up
}

func newSpellings(d *Dialect) *spellings {
	s := &spellings{map[*Var]string{}, map[string]*Var{}, map[string]bool{}, map[string]int{}}
	if d != nil {
		for _, register := range d.Registers {
			s.of[register] = register.Name
			s.registers[strings.ToLower(register.Name)] = true
		}
		for _, atom := range d.Atoms {
			s.spell(atom)
		}
	}
	return s
}

func (s *spellings) spell(v *Var) string {
	if name, ok := s.of[v]; ok {
		return name
	}
	stem := strings.Map(func(r rune) rune {
		if ContinuesName(r) {
			return r
		}
		return '_'
	}, cmp.Or(v.Name, "x"))
	if strings.IndexFunc(stem, StartsName) != 0 {
		stem = "x" + stem
	}
	name := stem
	for s.taken(name) || Reserved(name, v.Kind) {
		s.tried[stem]++
		name = stem + "_" + strconv.Itoa(s.tried[stem]+1)
	}
	s.of[v], s.owner[name] = name, v
	return name
}

func (s *spellings) taken(name string) bool {
	_, owned := s.owner[name]
	return owned || s.registers[strings.ToLower(name)]
}

// claim keeps a definition's name from later variables, and reports whether
// it was also free of earlier ones.
func (s *spellings) claim(def *Def) bool {
	if s.owner[def.Name] != nil {
		return false
	}
	s.owner[def.Name] = nil
	return true
}

// favourAtoms lets the constants in f keep their names, whatever comes first.
func (s *spellings) favourAtoms(f *Formula) {
	f.Term.Mentions(func(v *Var) bool {
		if v.Constant {
			s.spell(v)
		}
		return false
	})
	for _, part := range f.Parts {
		s.favourAtoms(part)
	}
}

// term writes an integer, a name or a path.
func (s *spellings) term(t Term) string {
	if t.Base != nil && t.Base.Parent != nil {
		return s.step(t.Parent()) + "." + s.step(t.Last())
	}
	var text strings.Builder
	if t.Head() != nil {
		text.WriteString(s.spell(t.Head()))
	}
	add := func(summand string) {
		if text.Len() > 0 && summand[0] != '-' {
			text.WriteByte('+')
		}
		text.WriteString(summand)
	}
	for _, m := range t.Sum() {
		switch m.Factor {
		case 1:
			add(s.spell(m.Var))
		case -1:
			add("-" + s.spell(m.Var))
		default:
			add(strconv.FormatInt(m.Factor, 10) + "*" + s.spell(m.Var))
		}
	}
	if t.Offset != 0 || t.Base == nil {
		add(strconv.FormatInt(t.Offset, 10))
	}
	return text.String()
}

// step writes t so that a dot or a bracket may stand beside it.
func (s *spellings) step(t Term) string {
	if t.Head() != nil && (t.Base.Parent != nil || t.Offset == 0 && len(t.Sum()) == 0) {
		return s.term(t)
	}
	return "(" + s.term(t) + ")"
}
