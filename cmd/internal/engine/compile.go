package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/talcheck/tal/compilers/forth"
	"github.com/talcheck/tal/compilers/ml"
	"github.com/talcheck/tal/semantics/interp"
	"github.com/talcheck/tal/talcheck/diag"
)

// runMemory is what a program's cells may take, in bytes. A browser has little to give.
const runMemory = 256 << 20

// compile returns a program's checked assembly, or if told to run it, its output.
func compile(ctx context.Context, source *diag.Source, language string, run bool) (Reply, error) {
	switch language {
	case "ml":
		return compileML(ctx, source, run)
	case "forth":
		return compileForth(ctx, source, run)
	}
	return Reply{}, fmt.Errorf("unknown language %q", language)
}

func compileML(ctx context.Context, source *diag.Source, run bool) (Reply, error) {
	program, faults, err := ml.Compile(ctx, source)
	reply := judge(source, faults)
	switch {
	case program == nil:
	case run:
		var outcome ml.Outcome
		outcome, err = program.Run(ctx, interp.Options{Memory: runMemory})
		reply.Output = fmt.Sprint(outcome.Result)
		if outcome.Faults != nil {
			fault := outcome.Faults[0]
			reply.Output = fmt.Sprintf("line %d: %s", source.Line(fault.Pos), fault.Message)
		}
	default:
		reply.Assembly = program.String()
	}
	return reply, err
}

func compileForth(ctx context.Context, source *diag.Source, run bool) (Reply, error) {
	program, faults, err := forth.Compile(ctx, source, forth.Options{})
	reply := judge(source, faults)
	switch {
	case program == nil:
	case run:
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		out := output{stop: stop}
		if _, err := forth.Interpret(ctx, program, &out, &out); err != nil && !errors.Is(err, context.Canceled) {
			out.text = fmt.Appendln(out.text, err)
		}
		if reply.Output = string(out.text); ctx.Err() != nil {
			reply.Output += "\n(stopped: too much output)"
		}
	default:
		reply.Assembly = program.String()
		reply.assume(program)
	}
	return reply, err
}

const maxOutput = 1 << 16

// An output stops the run that overfills it.
type output struct {
	text []byte
	stop func()
}

func (o *output) Write(text []byte) (int, error) {
	if len(o.text) < maxOutput {
		o.text = append(o.text, text[:min(len(text), maxOutput)]...)
	} else {
		o.stop()
	}
	return len(text), nil
}
