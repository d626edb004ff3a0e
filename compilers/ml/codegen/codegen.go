// Package codegen turns functions with regions into typed Mini-KAM.
//
// A caller pushes the arguments, then the handle of each region that the
// function allocates in, and calls. The function pops them and returns its result
// in acc1. It owns the regions that it makes, and is lent the others. Every
// label is annotated and every call to one has witnesses, so checking infers nothing.
package codegen

import (
	"fmt"
	"regexp"

	"github.com/talcheck/tal/compilers/ml/ir"
	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/talcheck/build"
)

type generator struct {
	emitter
	layouts   map[*ir.Type]layout
	entries   map[*ir.Func]*entry
	droppers  map[int]build.Label // by how many cells they pop
	later     []func()            // generate the blocks that have been referred to
	messages  map[string]string
	labels    int
	described int // stack cells, in all annotations
}

// maxDescribed bounds the work of checking. It counts the parts that describe
// the frame at each label, jump and call, beyond the first freeParts.
const maxDescribed, freeParts = 500_000, 32

// An entry is how to reach a function.
type entry struct {
	caller
	label   build.Label
	closure build.Label // nil until a closure is made of it
	formals []*formulae.Var
}

// Generate emits a program, or calls [syntax.Fail]. It returns the message of each label that aborts, by name.
func Generate(b *build.Builder, program *ir.Func) (messages map[string]string) {
	g := newGenerator(b, map[*ir.Type]layout{})
	g.Place(build.NewLabel("main"))
	g.Emit(minikam.Call(g.entryOf(program).label), minikam.Halt())
	for i := 0; i < len(g.later); i++ {
		g.later[i]()
	}
	return g.messages
}

func newGenerator(out emitter, layouts map[*ir.Type]layout) *generator {
	return &generator{emitter: out, layouts: layouts, entries: map[*ir.Func]*entry{}, droppers: map[int]build.Label{}, messages: map[string]string{}}
}

func (g *generator) entryOf(f *ir.Func) *entry {
	if g.entries[f] == nil {
		e := &entry{caller: newCaller(), label: build.NewLabel(g.unique(f.Name)), formals: regionVars("r", len(f.Formals))}
		g.entries[f], g.later = e, append(g.later, func() { g.function(f) })
	}
	return g.entries[f]
}

var notInLabels = regexp.MustCompile(`^\W|[^\w']`)

// unique returns a name for a label that the builder has no need to change.
func (g *generator) unique(name string) string {
	g.labels++
	return fmt.Sprint(notInLabels.ReplaceAllString(name, "_"), "_", g.labels)
}

func (g *generator) function(f *ir.Func) {
	e := g.entryOf(f)
	rehearsed, fr := newGenerator(rehearsal{}, g.layouts).newFrame(f, e), g.newFrame(f, e)
	rehearsed.body(f)
	fr.usage = rehearsed.usage
	fr.body(f)
}

func (fr *frame) body(f *ir.Func) {
	for _, v := range f.Params {
		fr.vars[v] = fr.grow(fr.typeOf(v.Type, v.Regions))
	}
	for _, r := range f.Formals {
		if r.Allocated {
			fr.handles[r] = fr.grow(formulae.Single(fr.name(r)))
		}
	}
	fr.returnSlot = fr.grow(fr.returnAddress(fr.typeOf(f.Body.Type, f.Body.Regions)))
	fr.At(f.Pos)
	fr.annotate(fr.label, fr.binder(), nil)
	fr.exp(f.Body, true)
}

// stop returns a label that ends the program, and whose name says why.
func (g *generator) stop(pos formulae.Pos, message string) build.Label {
	name := g.unique(message)
	label := build.NewLabel(name)
	g.messages[name] = message
	g.later = append(g.later, func() {
		g.At(pos)
		g.Annotate(label, nil, formulae.Top)
		g.Emit(minikam.Abort())
	})
	return label
}
