package main

import (
	"fmt"
	"io"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/talcheck/diag"
)

const instructions = 1_000_000

func comparisons() []comparison {
	all := []comparison{
		text("calls", 2, 150),
		text("blocks", 2, 150),
		text("distinct", 0.25, 0),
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
	return comparison{"text/" + name, func(l *lab) ([]row, error) {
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
		return []row{faster("as", ours.wall, peer.wall, least), beside("CPU time", ours.cpu, peer.cpu), memory}, nil
	}}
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
