package talvet

import (
	"go/types"
	"slices"
)

// holds reports whether a value, not counting what it points at, has a part that is no
// array or struct and of which something is true, given the fields that lead to it.
func holds(t types.Type, is func(part types.Type, path []*types.Var) bool, path ...*types.Var) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() > 0 && holds(t.Elem(), is, path...)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holds(f.Type(), is, append(path, f)...) })
	default:
		return is(t, path)
	}
}

func isBasic(t types.Type, kinds types.BasicInfo) bool {
	basic, ok := t.(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

func hasPointers(t types.Type) bool {
	return holds(t, func(part types.Type, _ []*types.Var) bool { return !isBasic(part, types.IsNumeric|types.IsBoolean) })
}

func hasBools(t types.Type) bool {
	return holds(t, func(part types.Type, _ []*types.Var) bool { return isBasic(part, types.IsBoolean) })
}

// onlyBools reports whether each byte of a value is a bool. A struct may have padding.
func onlyBools(t types.Type) bool {
	return !holds(t, func(part types.Type, path []*types.Var) bool { return !isBasic(part, types.IsBoolean) || len(path) > 0 })
}

// hasSealed reports whether a value, at the end of some fields, has a part that Go code at home
// could not set. Another package's unsafe code may trust it, as reflect does the fields of a Value.
func hasSealed(home *types.Package, t types.Type, path ...*types.Var) bool {
	return holds(t, func(part types.Type, path []*types.Var) bool {
		return slices.ContainsFunc(path, func(f *types.Var) bool {
			return !f.Exported() && f.Name() != "_" && f.Pkg() != home && (f.Pkg().Path() != "sync/atomic" || hasPointers(part))
		})
	}, path...)
}

// takesAnyBytes reports whether all bytes make a value of a type that Go code at home could make too.
func takesAnyBytes(home *types.Package, t types.Type) bool {
	return !hasPointers(t) && !hasBools(t) && !hasSealed(home, t)
}

func isString(t types.Type) bool { return t == types.Typ[types.String] }
