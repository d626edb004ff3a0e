package talvet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Load returns the packages that patterns name, as the go command sees them from dir.
func Load(ctx context.Context, dir string, patterns ...string) ([]*Package, error) {
	return load(ctx, dir, nil, patterns)
}

func load(ctx context.Context, dir string, flags, patterns []string) ([]*Package, error) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedImports
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: mode, BuildFlags: flags}, patterns...)
	if err != nil {
		return nil, err
	}
	if len(loaded) == 0 {
		return nil, fmt.Errorf("%s matches no packages", strings.Join(patterns, " "))
	}
	var all []*Package
	var faults []error
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			faults = append(faults, p.Errors[0])
		}
		if p.Dir != "" && p.Types != nil {
			all = append(all, &Package{p.Dir, p.Fset, p.Syntax, p.Types, p.OtherFiles})
		}
	}
	return all, errors.Join(faults...)
}

// ReadRequires reads conditions for [Options]. Each line is blank, a comment
// after #, or a name such as import/path.Function, a colon and a condition.
func ReadRequires(text string) (map[string][]string, error) {
	requires := map[string][]string{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		line, _, _ = strings.Cut(line, "#")
		name, condition, found := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); found {
			requires[name] = append(requires[name], strings.TrimSpace(condition))
		} else if name != "" {
			return nil, fmt.Errorf("line %d: expected import/path.Function: condition", i+1)
		}
	}
	return requires, nil
}
