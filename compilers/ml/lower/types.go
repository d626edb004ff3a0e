package lower

import (
	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/compilers/ml/syntax"
	"github.com/talcheck/tal/compilers/ml/typed"
	"github.com/talcheck/tal/talcheck/diag"
)

const (
	// maxRegions bounds those of a type. The parts that come later share the last.
	maxRegions = 32
	// maxRecurrence bounds the instances of one datatype that each need the next.
	maxRecurrence = 200
)

// ground returns the layout of a type. A variable that nothing fixes has no
// values, so any layout will do.
func (s *scope) ground(t *typed.Type) *ir.Type {
	s.spend()
	if t = t.Resolve(); t.Con == nil {
		for ; s != nil; s = s.outer {
			if chosen := s.types[t]; chosen != nil {
				return chosen
			}
		}
		return ir.Word
	}
	if ownRegions(t) == 0 {
		return ir.Word
	}
	if s.types[t] == nil {
		args := make([]*ir.Type, len(t.Args))
		for i, arg := range t.Args {
			args[i] = s.ground(arg)
		}
		s.types[t] = s.layout(t, args)
	}
	return s.types[t]
}

// ownRegions counts the regions of a type that are not those of its arguments.
func ownRegions(t *typed.Type) int {
	switch {
	case t.Con == typed.Arrow:
		return 2
	case t.Con == typed.Product:
		return min(1, len(t.Args))
	case len(t.Con.Constructors) > len(t.Con.Constants):
		return 1
	}
	return 0
}

// A layouts is a trie, in which a type's arguments lead to its layout.
type layouts struct {
	known *ir.Type
	next  map[*ir.Type]*layouts
}

func step[K comparable](branches *map[K]*layouts, key K) *layouts {
	if *branches == nil {
		*branches = map[K]*layouts{}
	}
	if (*branches)[key] == nil {
		(*branches)[key] = &layouts{}
	}
	return (*branches)[key]
}

// layout returns the one type of t's constructor at some arguments.
func (l *lowering) layout(t *typed.Type, args []*ir.Type) *ir.Type {
	node := step(&l.layouts, t.Con)
	for _, arg := range args {
		node = step(&node.next, arg)
	}
	if node.known != nil {
		return node.known
	}
	made := &ir.Type{Kind: ir.Data, Name: t.Con.Name, Regions: ownRegions(t)}
	node.known, l.arguments[made] = made, args
	var parts []ir.Field
	for _, arg := range args {
		part := ir.Field{Type: arg}
		for range arg.Regions {
			made.Regions = min(made.Regions+1, maxRegions)
			part.Slots = append(part.Slots, made.Regions-1)
		}
		parts = append(parts, part)
	}
	switch t.Con {
	case typed.Arrow:
		made.Kind, made.Name, made.Arg, made.Result = ir.Function, "fn", parts[0], parts[1]
	case typed.Product:
		made.Kind, made.Name, made.Variants = ir.Tuple, "tuple", [][]ir.Field{parts}
	case typed.Ref:
		made.Kind, made.Variants = ir.Ref, [][]ir.Field{parts}
	default:
		l.layOutVariants(made, t.Con, parts)
	}
	return made
}

func (l *lowering) layOutVariants(t *ir.Type, con *typed.Con, args []ir.Field) {
	if l.unfinished[con]++; l.unfinished[con] > maxRecurrence {
		syntax.Fail(diag.MLTooLarge, l.at, "the datatype %s recurs at ever larger types", con.Name)
	}
	s, slots := l.newScope(nil), map[*typed.Type][]int{}
	for i, param := range con.Params {
		s.types[param], slots[param] = args[i].Type, args[i].Slots
	}
	for _, k := range con.Constructors {
		if variantOf(k) == null {
			t.Nullable = true
			continue
		}
		var fields []ir.Field
		for _, field := range fieldsOf(k) {
			fields = append(fields, ir.Field{Type: s.ground(field), Slots: slotsOf(field, slots)})
		}
		t.Variants = append(t.Variants, fields)
	}
	l.unfinished[con]--
	group(t)
}

// maxVariants bounds the cases that a test of a tag makes the checker follow.
const maxVariants = 16

// groupsOf says among how many groups n variants are shared out evenly.
func groupsOf(n int) int { return min(maxVariants, (n+maxVariants-1)/maxVariants) }

// group lays out a type that has too many variants as a tree: each of its objects
// points at one of a type that has only some of them.
func group(t *ir.Type) {
	variants, groups := t.Variants, groupsOf(len(t.Variants))
	if groups <= 1 {
		return
	}
	slots := make([]int, t.Regions)
	for i := range slots {
		slots[i] = i
	}
	t.Variants = make([][]ir.Field, groups)
	for g := range groups {
		part := &ir.Type{Kind: ir.Data, Name: t.Name, Regions: t.Regions, Variants: variants[g*len(variants)/groups : (g+1)*len(variants)/groups]}
		group(part)
		t.Variants[g] = []ir.Field{{Type: part, Slots: slots}}
	}
}

// tagsOf returns the way down that tree to a constructor's variant.
func tagsOf(k *typed.Constructor) (tags []int64) {
	i, n := int(variantOf(k)), len(k.Of.Constructors)-min(1, len(k.Of.Constants))
	for groups := groupsOf(n); groups > 1; groups = groupsOf(n) {
		g := ((i+1)*groups - 1) / n
		first, end := g*n/groups, (g+1)*n/groups
		tags, i, n = append(tags, int64(g)), i-first, end-first
	}
	return append(tags, int64(i))
}

// slotsOf puts all of a datatype that is not one of its arguments in its first region.
func slotsOf(t *typed.Type, params map[*typed.Type][]int) []int {
	if t = t.Resolve(); t.Con == nil {
		return params[t]
	}
	if ownRegions(t) == 0 {
		return nil
	}
	slots := make([]int, ownRegions(t))
	for _, arg := range t.Args {
		slots = append(slots, slotsOf(arg, params)...)
	}
	return slots[:min(len(slots), maxRegions)]
}

// null stands for the variant of a datatype's first constant, which is the integer 0.
const null = -1

func variantOf(k *typed.Constructor) int64 {
	switch constants := k.Of.Constants; {
	case constants == nil || k.Index < constants[0].Index:
		return int64(k.Index)
	case k == constants[0]:
		return null
	}
	return int64(k.Index - 1)
}

// fieldsOf returns the cells of a constructor's objects. A tuple is spread over several.
func fieldsOf(k *typed.Constructor) []*typed.Type {
	switch {
	case k.Arg == nil:
		return nil
	case spreads(k):
		return k.Arg.Args
	}
	return []*typed.Type{k.Arg}
}

func spreads(k *typed.Constructor) bool { return k.Arg.Con == typed.Product && len(k.Arg.Args) > 0 }

// choose fixes the variables of a declared type, so that it has a layout.
func (s *scope) choose(declared *typed.Type, t *ir.Type) {
	s.spend()
	if declared = declared.Resolve(); declared.Con == nil {
		s.types[declared] = t
		return
	}
	for i, arg := range s.arguments[t] {
		s.choose(declared.Args[i], arg)
	}
}
