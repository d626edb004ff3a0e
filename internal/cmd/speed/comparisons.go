package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/talcheck/diag"
)

const instructions = 1_000_000

func comparisons() []comparison {
	all := []comparison{
		text("calls", 2, 150),
		text("blocks", 2, 150),
		text("distinct", 0.25, 0),
		library("calls", "wasm-validate", wabt),
		library("calls", "wazero", wazero),
		library("blocks", "wasm-validate", wabt),
		library("blocks", "wazero", wazero),
		{"start-up", startUp},
		{"certificate", certificate},
	}
	for _, shape := range bench.Shapes() {
		all = append(all, growth(shape))
	}
	for _, excess := range bench.Excesses() {
		all = append(all, refusal(excess))
	}
	return all
}

func (l *lab) scaled(size int) int { return int(float64(size) * l.scale) }

var compilers = map[string]bench.Options{"calls": {}, "blocks": {Blocks: true}, "distinct": {Distinct: true}}

// program writes the output of one of the compilers, as NAME.tal and NAME.s.
func (l *lab) program(name string) error {
	options := compilers[name]
	options.Instructions, options.Seed = l.scaled(instructions), 1
	return l.write(name+".tal", func(tal io.Writer) error {
		return l.write(name+".s", func(assembly io.Writer) error {
			_, err := bench.Write(tal, assembly, options)
			return err
		})
	})
}

// text compares checking a program with assembling it.
func text(name string, least float64, most megabytes) comparison {
	return comparison{"text/" + name + "/as", func(l *lab) ([]row, error) {
		if err := l.program(name); err != nil {
			return nil, err
		}
		costs, err := l.race(l.runs, succeeding(l.talcheck, name+".tal"), succeeding("as", "-o", name+".o", name+".s"))
		if err != nil {
			return nil, err
		}
		ours, peer := costs[0], costs[1]
		memory := beside("memory", ours.memory, peer.memory)
		if most > 0 {
			memory = under("memory", ours.memory, most)
		}
		return []row{faster(ours.wall, peer.wall, least), beside("CPU time", ours.cpu, peer.cpu), memory}, nil
	}}
}

// library compares checking a program that was built in memory with validating
// as many instructions of WebAssembly.
func library(name, peerName string, validator func(*lab) (command, error)) comparison {
	return comparison{"library/" + name + "/" + peerName, func(l *lab) ([]row, error) {
		if err := l.program(name); err != nil {
			return nil, err
		}
		peer, err := validator(l)
		if err != nil {
			return nil, err
		}
		client, err := l.compile("internal/cmd/speed/library")
		if err != nil {
			return nil, err
		}
		costs, err := l.race(l.runs, command{words: []string{client, name + ".tal"}, selfTimed: true}, peer)
		if err != nil {
			return nil, err
		}
		var checking, building seconds
		_, err = fmt.Sscan(string(costs[0].output), &checking, &building)
		return []row{faster(checking, costs[1].wall, 2), {what: "building, not counted", ours: building.String()}}, err
	}}
}

func wabt(l *lab) (command, error) {
	return succeeding("wasm-validate", "valid.wasm"), l.write("valid.wasm", func(w io.Writer) error { return bench.WriteWasm(w, l.scaled(instructions), false) })
}

func wazero(l *lab) (command, error) {
	if err := l.write("spoilt.wasm", func(w io.Writer) error { return bench.WriteWasm(w, l.scaled(instructions), true) }); err != nil {
		return command{}, err
	}
	binary, err := l.compile("internal/cmd/speed/wazero")
	return command{words: []string{binary, "spoilt.wasm"}, selfTimed: true}, err
}

const tenLines = `machine x86
proc exchange forall p, q:N, a, b:T.
  requires { rdi[S(p)] * rsi[S(q)] * p[a] * q[b] }
  ensures  { p[b] * q[a] }
    mov rax, [rdi]
    mov rcx, [rsi]
    mov [rdi], rcx
    mov [rsi], rax
    ret
end
`

// startUp compares checking ten lines with running an empty Go program.
func startUp(l *lab) ([]row, error) {
	if err := os.WriteFile(filepath.Join(l.folder, "ten.tal"), []byte(tenLines), 0o666); err != nil {
		return nil, err
	}
	empty, err := l.compile("internal/cmd/speed/empty")
	if err != nil {
		return nil, err
	}
	costs, err := l.race(100*l.runs, succeeding(l.talcheck, "ten.tal"), succeeding(empty))
	if err != nil {
		return nil, err
	}
	return []row{within("time : empty Go", costs[0].wall, costs[1].wall, 3)}, nil
}

// certificate compares certifying and verifying with checking.
func certificate(l *lab) ([]row, error) {
	if err := l.program("calls"); err != nil {
		return nil, err
	}
	costs, err := l.race(l.runs, succeeding(l.talcheck, "calls.tal"),
		succeeding(l.talcheck, "certify", "calls.tal", "-o", "calls.cert"), succeeding(l.talcheck, "verify", "calls.tal", "calls.cert"))
	if err != nil {
		return nil, err
	}
	var sizes [2]megabytes
	for i, name := range []string{"calls.cert", "calls.tal"} {
		info, err := os.Stat(filepath.Join(l.folder, name))
		if err != nil {
			return nil, err
		}
		sizes[i] = megabytes(info.Size()) / 1e6
	}
	return []row{beside("certify : check", costs[1].wall, costs[0].wall), beside("verify : check", costs[2].wall, costs[0].wall), beside("size : source", sizes[0], sizes[1])}, nil
}

// member writes one program of a shape, and returns the command that checks it.
func (l *lab) member(shape bench.Shape, size int) (command, error) {
	name := fmt.Sprintf("%s-%d.tal", shape.Name, size)
	return succeeding(l.talcheck, name), l.write(name, func(w io.Writer) error { return shape.Write(w, size) })
}

// growth compares a program with one of a tenth of its size.
func growth(shape bench.Shape) comparison {
	return comparison{"shape/" + shape.Name, func(l *lab) ([]row, error) {
		size := l.scaled(shape.Size)
		small, err := l.member(shape, size/10)
		if err != nil {
			return nil, err
		}
		large, err := l.member(shape, size)
		if err != nil {
			return nil, err
		}
		costs, err := l.race(l.runs, small, large)
		if err != nil {
			return nil, err
		}
		return []row{
			within(fmt.Sprintf("time, %d : %d", size, size/10), costs[1].wall, costs[0].wall, 14),
			within("memory", costs[1].memory, costs[0].memory, 14),
		}, nil
	}}
}

// refusal measures the answer, whatever it is, to an input far past real use.
func refusal(excess bench.Shape) comparison {
	return comparison{"excess/" + excess.Name, func(l *lab) ([]row, error) {
		check, err := l.member(excess, excess.Size)
		if err != nil {
			return nil, err
		}
		check.maxStatus = diag.Undecided
		costs, err := l.race(min(l.runs, 1), check)
		if err != nil {
			return nil, err
		}
		answer := costs[0]
		if len(answer.output) > 4096 {
			return nil, fmt.Errorf("the answer takes %d bytes", len(answer.output))
		}
		return []row{under("time", answer.wall, 5), under("memory", answer.memory, 2000)}, nil
	}}
}
