package debug

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/talcheck/tal/internal/explain"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A Console obeys commands in words.
type Console struct {
	*Stepper
	options talcheck.Options
	out     io.Writer
	shown   int // how much of the program's output
}

// NewConsole returns a console that has said where the run starts.
func NewConsole(program *talcheck.Program, options talcheck.Options, out io.Writer) *Console {
	c := &Console{Stepper: New(program), options: options, out: out}
	c.where()
	return c
}

// A command has a name, a short name, an argument and a purpose.
type command struct {
	name, short, argument, purpose string
	do                             func(c *Console, ctx context.Context, argument string) error
}

// continueLimit brings the prompt back when a program loops.
const continueLimit = 10_000_000

var commands = []command{
	{"step", "s", "[N]", "run one instruction, or N", func(c *Console, ctx context.Context, n string) error { return c.move(ctx, n, 1) }},
	{"back", "r", "[N]", "take back one instruction, or N", func(c *Console, ctx context.Context, n string) error { return c.move(ctx, n, -1) }},
	{"continue", "c", "", "run to a breakpoint or the end", (*Console).resume},
	{"break", "b", "[LINE|LABEL]", "stop before a line; alone, list the breakpoints", (*Console).setBreakpoint},
	{"clear", "", "[LINE|LABEL]", "remove a breakpoint; alone, remove all", (*Console).clearBreakpoint},
	{"print", "p", "PLACE", "print what a place holds: acc1, stack.(l-1), [sp+1]", func(c *Console, _ context.Context, place string) error {
		return c.answer(c.Print(place))
	}},
	{"picture", "m", "", "draw the memory", func(c *Console, _ context.Context, _ string) error {
		return c.answer(strings.TrimSuffix(c.Picture().Text(), "\n"), nil)
	}},
	{"formula", "f", "", "print the checker's formula before this line", (*Console).formula},
	{"holds", "", "FORMULA", "say whether a formula holds now", func(c *Console, _ context.Context, formula string) error {
		return c.answer(c.Holds(formula))
	}},
	{"help", "h", "", "list the commands", nil},
	{"quit", "q", "", "leave", func(*Console, context.Context, string) error { return io.EOF }},
}

// Do obeys one line. It returns io.EOF for quit, and any other error for a mistake in the line.
func (c *Console) Do(ctx context.Context, line string) error {
	words := strings.Fields(line)
	if len(words) == 0 || strings.HasPrefix(words[0], ";") {
		return nil
	}
	var names []string
	for _, command := range commands {
		switch names = append(names, command.name); {
		case words[0] != command.name && words[0] != command.short:
		case command.argument == "" && len(words) > 1:
			return fmt.Errorf("%s takes no argument", command.name)
		case command.argument != "" && command.argument[0] != '[' && len(words) == 1:
			return fmt.Errorf("%s needs a %s", command.name, strings.ToLower(command.argument))
		case command.do == nil:
			c.help()
			return nil
		default:
			return command.do(c, ctx, strings.Join(words[1:], " "))
		}
	}
	if near := diag.NearMiss(words[0], names); near != "" {
		return fmt.Errorf("unknown command %.40q; did you mean %s?", words[0], near)
	}
	return fmt.Errorf("unknown command %.40q; try help", words[0])
}

func (c *Console) help() {
	for _, command := range commands {
		fmt.Fprintf(c.out, "%-2s %-19s %s\n", command.short, command.name+" "+command.argument, command.purpose)
	}
}

func (c *Console) answer(text string, err error) error {
	if err == nil {
		fmt.Fprintln(c.out, text)
	}
	return err
}

// where shows any new output of the program, and then how far it has got.
func (c *Console) where() {
	state := c.State()
	if len(state.Output) > c.shown {
		fmt.Fprintf(c.out, "output: %q\n", state.Output[c.shown:])
	}
	if c.shown = len(state.Output); state.Done {
		fmt.Fprintf(c.out, "step %d, %s\n", state.Step, state.Status)
	} else {
		fmt.Fprintf(c.out, "step %d, before line %d: %s\n", state.Step, state.Line, state.Text)
	}
}

func (c *Console) move(ctx context.Context, count string, direction int64) error {
	n, err := strconv.ParseInt(count, 10, 32)
	if count == "" {
		n = 1
	} else if err != nil || n < 0 {
		return fmt.Errorf("%.40q is no number of steps", count)
	}
	c.Seek(ctx, c.steps()+direction*n)
	c.where()
	return nil
}

func (c *Console) resume(ctx context.Context, _ string) error {
	start := c.steps()
	if c.Continue(ctx, continueLimit); c.steps() == start+continueLimit {
		fmt.Fprintf(c.out, "paused after %d steps\n", continueLimit)
	}
	c.where()
	return nil
}

// line returns the line of the first instruction at or after a line or a label.
func (c *Console) line(text string) (int, error) {
	source := c.program.Source
	from, err := strconv.Atoi(text)
	for _, b := range c.program.Blocks {
		if err != nil && b.Name == text {
			from, err = source.Line(b.Pos), nil
		}
	}
	if err != nil {
		return 0, fmt.Errorf("%.40q is no line or label", text)
	}
	for _, b := range c.program.Blocks {
		for _, in := range b.Code {
			if line := source.Line(in.Pos); line >= from {
				return line, nil
			}
		}
	}
	return 0, fmt.Errorf("there is no instruction from line %d on", from)
}

func (c *Console) setBreakpoint(_ context.Context, at string) error {
	if at != "" {
		line, err := c.line(at)
		if err != nil {
			return err
		}
		c.Breakpoints[line] = true
	}
	return c.listBreakpoints()
}

func (c *Console) clearBreakpoint(_ context.Context, at string) error {
	if at == "" {
		clear(c.Breakpoints)
		return c.listBreakpoints()
	}
	line, err := c.line(at)
	if err != nil {
		return err
	}
	delete(c.Breakpoints, line)
	return c.listBreakpoints()
}

func (c *Console) listBreakpoints() error {
	if len(c.Breakpoints) == 0 {
		return c.answer("no breakpoints", nil)
	}
	return c.answer("break before line "+strings.Trim(strings.ReplaceAll(fmt.Sprint(slices.Sorted(maps.Keys(c.Breakpoints))), " ", ", "), "[]"), nil)
}

func (c *Console) formula(ctx context.Context, _ string) error {
	e, err := explain.Program(ctx, c.program, explain.Options{Check: c.options, Lines: []int{c.State().Line}})
	if err != nil {
		return err
	}
	if len(e.Steps) == 0 {
		return errors.New("the checker has no formula here: it does not get as far as this line")
	}
	for _, step := range e.Steps {
		if step.Paths > 1 {
			fmt.Fprintf(c.out, "path %d of %d:\n", step.Path, step.Paths)
		}
		if fmt.Fprintln(c.out, step.Before.Formula()); step.Fault != nil {
			fmt.Fprintf(c.out, "error[%s]: %s\n", step.Fault.Code, step.Fault.Message)
		}
	}
	return nil
}
