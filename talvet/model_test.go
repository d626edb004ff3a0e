package talvet

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/verify"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

var (
	mutants = flag.Int("mutants", 3, "how many mutants of each idiom to check")
	seed    = flag.Uint64("seed", 1, "of the mutants")
)

// Each idiom has a proof that the small verifier accepts, for it and for no other.
func TestProofsAreCertified(t *testing.T) {
	p := assembleDir(t, cases+"/idioms")
	var previous []byte
	for _, f := range p.Functions {
		tr, _ := p.prove(t.Context(), f, p.declarations[f.Symbol].requires)
		certificate, faults, err := (&talcheck.Program{Program: tr.Program, Source: &diag.Source{}}).Certify(t.Context(), talcheck.Options{Explain: tr.explain})
		if err != nil || certificate == nil {
			t.Fatalf("%s is not certified: %v, %v", f.Name, faults, err)
		}
		if faults, err := verify.Verify(t.Context(), tr.Program, certificate); err != nil || len(faults) > 0 {
			t.Errorf("%s is not verified: %v, %v", f.Name, faults, err)
		}
		if faults, _ := verify.Verify(t.Context(), tr.Program, previous); len(faults) == 0 {
			t.Errorf("%s is verified by another's certificate", f.Name)
		}
		previous = certificate
	}
}

// A mutant of an idiom that is still proved never goes wrong in the interpreter.
func TestProvedMutantsAreSafe(t *testing.T) {
	p := assembleDir(t, cases+"/idioms")
	random := rand.New(rand.NewPCG(*seed, 7))
	var proved, unproved, caught int
	for _, f := range p.Functions {
		for range *mutants {
			mutant, change := mutate(f, random)
			tr, finding := p.prove(t.Context(), mutant, p.declarations[f.Symbol].requires)
			if tr == nil {
				continue
			}
			switch fault := tr.firstFault(t, random); {
			case finding == nil && fault != "":
				t.Errorf("%s, with %s, is proved, but %s", f.Name, change, fault)
			case finding == nil:
				proved++
			case fault != "":
				caught++
			default:
				unproved++
			}
		}
	}
	if proved < len(p.Functions) || caught < len(p.Functions) {
		t.Error("too few mutants are proved, or too few go wrong")
	}
	t.Logf("%d are proved, %d are not and go wrong, and %d are not but were not seen to", proved, caught, unproved)
}

var kin = [][]string{
	{"ADDQ", "SUBQ", "ADDL", "ANDQ", "ORQ", "XORQ", "MOVQ", "MOVL", "MOVB", "SBBQ", "IMULQ"},
	{"SHRQ", "SARQ", "SHLQ", "SHRL", "ROLQ"}, {"INCQ", "DECQ", "DECL", "NEGQ", "NOTQ"}, {"CMPQ", "CMPL", "CMPB", "TESTQ"},
	{"MOVOU", "MOVO"}, {"LEAQ", "LEAL"}, {"MOVBLZX", "MOVBQSX", "MOVWLZX"}, {"CMOVQLT", "CMOVQGT", "CMOVQHI", "CMOVQCS"},
}

// mutate changes one instruction of a copy of a function.
func mutate(f *listing.Function, random *rand.Rand) (*listing.Function, string) {
	mutant := *f
	mutant.Code = slices.Clone(f.Code)
	pick := func(names []string) string { return names[random.IntN(len(names))] }
	in := &mutant.Code[random.IntN(len(f.Code))]
	in.Operands = slices.Clone(in.Operands)
	family := slices.IndexFunc(kin, func(names []string) bool { return slices.Contains(names, in.Mnemonic) })
	_, jumps := target(in)
	switch choice := random.IntN(4); {
	case len(in.Operands) == 0 || choice == 0:
		in.Mnemonic, in.Prefix, in.Operands = "NOPL", "", nil
	case jumps:
		in.Mnemonic = "J" + pick(slices.Sorted(maps.Keys(conditions)))
	case choice == 1 && family >= 0:
		in.Mnemonic = pick(kin[family])
	default:
		o := &in.Operands[random.IntN(len(in.Operands))]
		if _, ok := general(o.Text); ok {
			o.Text = pick(listing.General[:8])
		}
		o.Value += [...]int64{-8, -1, 1, 8, o.Value, -o.Value / 2}[random.IntN(6)]
	}
	return &mutant, fmt.Sprintf("%s (%v) at line %d", in, in.Operands, in.Line)
}

// A warden is a gambler that notes a write to memory that may only be read.
type warden struct {
	gambler
	*translation
	fault string
}

func (g *warden) Store(address machine.Value, width machine.Width, v machine.Value) {
	if o := g.objectAt(g.m.Value(address).Place.Atom); o != nil && o != g.stack && (o.kind == ofString || o.length != nil && !o.plain) {
		g.fault = "it writes " + o.name
	}
	g.Machine.Store(address, width, v)
}

// firstFault runs a function on many arguments, and says how it first goes wrong.
func (t *translation) firstFault(test *testing.T, random *rand.Rand) string {
	g := &warden{gambler: gambler{random: random}, translation: t}
	program := t.runnable(func(m machine.Machine) machine.Machine {
		g.Machine = m
		return g
	})
	for i, v := range t.sample(60, t.requirement.admits) {
		memory, place := t.memory(v, i%2 == 1)
		g.start(interp.StartAt(program, t.entry, memory, interp.Options{Steps: 3000}))
		bp, outcome := g.m.Register(x86.RBP), g.m.Run(test.Context())
		if outcome.Status == interp.Stuck {
			g.fault = fmt.Sprintf("line %d %s", t.sites[outcome.Pos].Line, outcome.Reason)
		} else if restored := g.m.Register(x86.RSP).Equal(semantics.Pointer(place(t.stack.base.Term()))) && (t.function.SavesBP || g.m.Register(x86.RBP).Equal(bp)); outcome.Status == interp.Aborted && !restored {
			g.fault = "SP or BP is not restored"
		}
		if g.fault != "" {
			return "with " + t.describe(v) + ", " + g.fault
		}
	}
	return ""
}
