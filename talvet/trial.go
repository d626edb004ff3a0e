package talvet

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/x86"
)

// A trial is one run of a function in the interpreter. What vector instructions
// compute is junk there, so a run that depends on it ends with no verdict.
type trial struct {
	arguments valuation
	steps     int64
	returned  bool
	// If it went wrong: where, how, and whether a part of the access was in bounds.
	pos       formulae.Pos
	fault     string
	straddles bool
}

const (
	trialCount   = 200
	trialSteps   = 10_000
	searchSteps  = 80_000 // of one round of trials
	stepsToStart = 10     // for each piece of memory
	zeroedBytes  = 1024   // of each run; the rest is junk
)

// lengths are those around which vector loops change their ways.
var lengths = []int64{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 96, 127, 128, 129, 192, 255, 256, 257, 512, 1024}

// sample returns arguments that admit accepts, the smallest first, and the same every time.
func (t *translation) sample(count int, admit func(valuation) bool) (samples []valuation) {
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	for try := 0; try < 20*count && len(samples) < count; try++ {
		choices := lengths[:1+random.IntN(len(lengths))]
		common, v := choices[random.IntN(len(choices))], valuation{}
		for _, n := range t.integers {
			value, variety := common, 6
			if n.of != nil && try%2 == 0 {
				variety = 1
			}
			switch choice := random.IntN(variety); {
			case choice == 1:
				value = choices[random.IntN(len(choices))]
			case choice == 2 && n.of != nil:
				value = common<<random.IntN(7) + random.Int64N(2)
			case choice == 2 || choice == 3 && n.of == nil:
				value = 1
			case choice == 3:
				value = max(common+random.Int64N(3)-1, 0)
			case choice == 4 && n.of == nil:
				value = 0
			case choice == 5 && n.of == nil && !n.unsigned && try%8 == 7:
				value = -1
			}
			if n.of != nil && n == n.of.capacity {
				value = v[n.of.length.Var]
			}
			v[n.Var] = min(max(value, n.values.Min), n.values.Max)
		}
		if !admit(v) {
			continue
		}
		if key := t.describe(v); !seen[key] {
			seen[key], samples = true, append(samples, v)
		}
	}
	weight := func(v valuation) (sum int64) {
		for _, n := range t.integers {
			sum += max(v[n.Var], -4*v[n.Var])
		}
		return sum
	}
	slices.SortStableFunc(samples, func(a, b valuation) int { return cmp.Compare(weight(a), weight(b)) })
	return samples
}

func (t *translation) describe(v valuation) string {
	var parts []string
	for _, n := range t.integers {
		if n.unsigned {
			parts = append(parts, fmt.Sprintf("%s = %d", n.Name, uint64(v[n.Var])))
		} else if n.of == nil || n != n.of.capacity {
			parts = append(parts, fmt.Sprintf("%s = %d", n.Name, v[n.Var]))
		}
	}
	return strings.Join(parts, ", ")
}

// A tracer is a machine that notes the accesses of one instruction.
type tracer struct {
	machine.Machine
	accesses int
	address  machine.Value // of the last
	width    machine.Width
	writing  bool
}

func (t *tracer) Load(address machine.Value, width machine.Width) machine.Value {
	t.accesses, t.address, t.width, t.writing = t.accesses+1, address, width, false
	return t.Machine.Load(address, width)
}

func (t *tracer) Store(address machine.Value, width machine.Width, v machine.Value) {
	t.accesses, t.address, t.width, t.writing = t.accesses+1, address, width, true
	t.Machine.Store(address, width, v)
}

// runnable returns the program with junk in its static data, to run on what wrap makes of an interpreter.
func (t *translation) runnable(wrap func(machine.Machine) machine.Machine) *machine.Program {
	program, set := *t.Program, *t.Set
	program.Set, program.Blocks = &set, slices.Clone(t.plain)
	set.Step = func(m machine.Machine, in *machine.Instruction) { t.Set.Step(wrap(m), in) }
	for i, b := range t.statics {
		program.Blocks[i].Data = &machine.Data{Atom: b.Data.Atom, Constant: b.Data.Constant,
			Pieces: []machine.Piece{{Cell: formulae.Junk(formulae.Number(1)), Count: b.Data.Pieces[0].Count}}}
	}
	return &program
}

// memory returns the machine on entry. If skewed, each argument is only as
// aligned as its type demands.
func (t *translation) memory(v valuation, skewed bool) (memory semantics.Memory, place func(formulae.Term) semantics.Place) {
	place = func(p formulae.Term) semantics.Place {
		at := semantics.Path(p.Head()).Plus(v.of(p))
		if o := t.objectAt(p.Head()); skewed && o != nil && o.kind != ofStatic {
			return at.Plus(o.align)
		}
		return at
	}
	for _, c := range t.cells {
		value := semantics.Junk
		if term := c.typ.Term; term.Head() != nil {
			value = semantics.Pointer(place(term))
		} else if c.typ.Op == formulae.OpSingle || c.typ.Op == formulae.OpNarrowIs {
			value = semantics.Integer(v.of(term))
		}
		if width := x86.Set.Dialect.Width(c.typ); width == word {
			memory = append(memory, semantics.Cell(x86.Set.Dialect, place(c.at), value)...)
		} else {
			memory = append(memory, semantics.NarrowCell(place(c.at), width, value)...)
		}
	}
	for _, r := range t.runs {
		memory = append(memory, semantics.JunkRun(place(r.of.base.Term().Plus(r.offset)), v.of(r.size))...)
	}
	return memory, place
}

func (t *translation) try(ctx context.Context, program *machine.Program, trace *tracer, g *gambler, v valuation, skewed bool) trial {
	memory, place := t.memory(v, skewed)
	m := interp.StartAt(program, t.entry, memory, interp.Options{Steps: trialSteps})
	if g.random != nil {
		g.start(m)
	}
	for _, r := range t.runs {
		start, size := place(r.of.base.Term().Plus(r.offset)), min(v.of(r.size), zeroedBytes)
		for at, width := int64(0), int64(word); at < size && g.random == nil && r.of.kind < ofStatic && (r.writable || r.of.plain); at += width {
			if size-at < word {
				width = 1
			}
			m.Store(start.Plus(at), machine.Width(width), semantics.Integer(0))
		}
	}
	outcome := m.Run(ctx)
	result := trial{arguments: v, steps: outcome.Steps + stepsToStart*int64(len(t.runs)+len(t.cells)), returned: outcome.Status == interp.Aborted}
	if outcome.Status != interp.Stuck || trace.accesses == 0 {
		return result
	}
	s, address := t.sites[outcome.Pos], m.Value(trace.address)
	o := t.objectAt(address.Place.Atom)
	if o == nil || s.Masked {
		return result
	}
	offset, size := address.Place.Offset-place(o.base.Term()).Offset, max(s.Size, int64(trace.width))
	if size > word {
		offset -= word * int64(trace.accesses-1)
	}
	length, verb := v.of(o.size), describeAccess(trace.writing, size)
	_, given := m.Load(address.Place, trace.width)
	switch past := offset + size - length; {
	case given: // it is stuck for another reason
		return result
	case o == t.stack:
		result.fault = verb + " outside the frame"
	case max(offset, -offset) > 1<<32: // by way of the distance between two arguments
		return result
	case offset < 0:
		result.fault = fmt.Sprintf("%s, starting %s before %s", verb, bytes(-offset), o.name)
	case past > 0 && offset <= length:
		result.fault, result.straddles = fmt.Sprintf("%s past %s", describeAccess(trace.writing, past), o.name), offset < length
	case past > 0:
		result.fault = fmt.Sprintf("%s, starting %s past %s", verb, bytes(offset-length), o.name)
	default:
		return result
	}
	result.pos = outcome.Pos
	return result
}

func (r trial) failed() bool { return r.fault != "" }

// trials runs the function on arguments that admit accepts, the smallest first.
// It gambles if it is given a source of chance.
func (t *translation) trials(ctx context.Context, admit func(valuation) bool, random *rand.Rand) (all []trial) {
	var trace tracer
	g := &gambler{Machine: &trace, random: random}
	program := t.runnable(func(m machine.Machine) machine.Machine {
		if trace = (tracer{Machine: m}); random != nil {
			return g
		}
		return &trace
	})
	var spent int64
	for i, v := range t.sample(trialCount, admit) {
		if spent > searchSteps {
			break
		}
		all = append(all, t.try(ctx, program, &trace, g, v, i%4 == 3))
		spent += all[i].steps
	}
	return all
}

// allTrials is trials of any arguments that the conditions allow, which it runs once.
func (t *translation) allTrials(ctx context.Context) []trial {
	if t.tried == nil {
		t.tried = t.trials(ctx, t.requirement.admits, nil)
	}
	return t.tried
}

// allGambles is allTrials with a gambler.
func (t *translation) allGambles(ctx context.Context) []trial {
	if t.random == nil {
		t.random = rand.New(rand.NewPCG(3, 4))
		t.gambled = t.trials(ctx, t.requirement.admits, t.random)
	}
	return t.gambled
}
