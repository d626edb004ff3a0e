package model

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/talcheck/tal/semantics"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A subject is an instruction set, and the code on which its typing is tried.
// Wherever the checker accepts that code in a setting, no run may get stuck
// (progress), and the checker's formula must hold afterwards (preservation).
type subject struct {
	set   *machine.InstructionSet
	forms []string // every instruction
	// sequences are short pieces of code, with ";" between instructions.
	sequences []string
	// prelude, if set, comes before the code, to give the flags a value.
	prelude string
	// endings follow the code, in turn. Each shows something that no cell does.
	endings  []string
	settings []setting
}

// A setting is a program whose first instruction is replaced by the code to try.
// It has a label L.
type setting struct {
	name string
	runs int // for each piece of code, and unit of depth
	text string
}

// A stage is a setting that has been read, with memories to start from.
type stage struct {
	setting
	program *talcheck.Program
	states  []semantics.State
}

// The rows that are no opcodes. A setting named shareRow counts in that one.
const sequenceRow, shareRow = "sequences", "share"

// jobs returns a row for each opcode, and jobs that try all the code in every setting.
func (s *subject) jobs(options Options) (rows []Row, jobs []job) {
	group, depth := s.set.Dialect.Name, options.depth()
	names := map[machine.Opcode]string{}
	var opcodes []machine.Opcode
	forms := map[string]int{} // by mnemonic
	for _, form := range s.forms {
		in, name := s.parse(form, nil)[0], strings.Fields(form)[0]
		forms[name]++
		if first, ok := names[in.Opcode]; !ok {
			opcodes, names[in.Opcode] = append(opcodes, in.Opcode), name
		} else if in.Condition != 0 && !strings.HasSuffix(first, "cc") {
			for !strings.HasPrefix(first, name) {
				name = name[:len(name)-1]
			}
			names[in.Opcode] = name + "cc"
		}
	}
	for _, opcode := range opcodes {
		rows = append(rows, Row{Group: group, Name: names[opcode]})
	}
	rows = append(rows, Row{Group: group, Name: sequenceRow})
	if slices.ContainsFunc(s.settings, func(setting setting) bool { return setting.name == shareRow }) {
		rows = append(rows, Row{Group: group, Name: shareRow})
	}

	const batch = 32
	sequences := slices.Concat(s.sequences, s.scrambled(100*depth))
	codes := slices.Concat(sequences, s.forms)
	for i, setting := range s.settings {
		staged := sync.OnceValue(func() *stage { return s.stage(setting, depth) })
		for first := 0; first < len(codes); first += batch {
			jobs = append(jobs, job{group + " " + setting.name, func(ctx context.Context, c counts) *diag.Diagnostic {
				for n := first; n < min(first+batch, len(codes)); n++ {
					name, runs := sequenceRow, min(depth, 4)*3*setting.runs
					if n >= len(sequences) { // an instruction with few forms gets more memories for each
						name = names[s.parse(codes[n], nil)[0].Opcode]
						runs = depth * setting.runs * max(1, 12/forms[strings.Fields(codes[n])[0]])
					}
					if setting.name == shareRow {
						name = shareRow
					}
					if fault := s.try(ctx, staged(), codes[n], n+i, runs, c, c.row(group, name)); fault != nil {
						return fault
					}
				}
				return nil
			}})
		}
	}
	return rows, jobs
}

// scrambled returns n sequences of three instructions, picked at random.
func (s *subject) scrambled(n int) (sequences []string) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func() string { return s.forms[random.IntN(len(s.forms))] }
	for range n {
		sequences = append(sequences, pick()+"; "+pick()+"; "+pick())
	}
	return sequences
}

func (s *subject) stage(setting setting, depth int) *stage {
	source := diag.NewSource(setting.name, []byte("machine "+s.set.Dialect.Name+"\n"+setting.text))
	program, faults := talcheck.Read(context.Background(), source)
	if program == nil {
		panic(fmt.Sprint(setting.name, faults))
	}
	st, e := &stage{setting: setting, program: program}, newExplorer(program.Program, nil, limits{}, false)
	e.model.Bounds.Tries, e.model.Integers = 600*depth, append([]int64{8, 32, 64, 256}, edges...)
	for state, verdict := range e.model.Sample(nil, program.Blocks[0].Type.Body(), rand.New(rand.NewPCG(1, 1))) {
		if verdict == semantics.Yes && e.possible(state.Memory) {
			st.states = append(st.states, state)
		}
	}
	return st
}

// parse reads code, in which the only label is that of the block named L.
func (s *subject) parse(code string, blocks []machine.Block) (list []machine.Instruction) {
	for text := range strings.SplitSeq(code, ";") {
		var in machine.Instruction
		label, err := s.set.Parse(strings.TrimSpace(text), &in)
		if err != nil {
			panic(text + ": " + err.Message)
		}
		if label != "" {
			in.Immediate = int64(slices.IndexFunc(blocks, func(b machine.Block) bool { return b.Name == label }))
		}
		list = append(list, in)
	}
	return list
}

// try types some code on a stage and, if that succeeds, runs it. The turn picks
// the ending and the memories.
func (s *subject) try(ctx context.Context, st *stage, code string, turn, runs int, c counts, row *Row) *diag.Diagnostic {
	program := *st.program.Program
	program.Blocks = slices.Clone(program.Blocks)
	first := &program.Blocks[0]
	code += "; " + s.endings[turn%len(s.endings)]
	if s.prelude != "" {
		code = s.prelude + "; " + code
	}
	list := s.parse(code, program.Blocks)
	for i := range list {
		list[i].Pos = first.Code[0].Pos
	}
	first.Code = append(list, first.Code[1:]...)

	e := newExplorer(&program, nil, limits{steps: 100, jumps: 2, samples: runs, skipped: len(list)}, true)
	if !e.confirm(0, nil) {
		row.Refused++
		return nil
	}
	row.Applied++
	for i := range runs {
		e.try(ctx, start{State: st.states[(turn*runs+i)%len(st.states)]}, true)
	}
	if e.confirm(0, nil); e.found != nil {
		d := e.found.diagnose(&talcheck.Program{Program: &program, Source: st.program.Source})
		d.Message = fmt.Sprintf("the checker accepts `%s`, but %s", code, d.Message)
		d.Pos, d.Code, d.Known, d.Fix, d.Related = 0, diag.UnsoundRule, first.Type.Body().String(), "", d.Related[:min(2, len(d.Related))]
		for i := range d.Related {
			d.Related[i].Pos = 0
		}
		return &d
	}
	inexact := min(e.Runs, e.Jumps.Inexact+e.Formulae.Inexact)
	row.add(Tally{e.Runs - inexact, inexact})
	if turn%4 != 0 {
		return nil
	}
	return renameRun(ctx, &program, st.states[turn%len(st.states)], c.row(renaming, "execution"))
}
