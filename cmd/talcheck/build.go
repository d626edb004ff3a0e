package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/link"
	"github.com/talcheck/tal/talcheck/native"
)

type buildCommand struct {
	Files    []string `arg:"" name:"file" help:"The files of one program; - is standard input."`
	Output   string   `short:"o" placeholder:"OUT" help:"Where to write the executable, object or assembly; - is standard output."`
	Object   bool     `short:"c" help:"Make an object, for cc to link with other code."`
	Assembly bool     `short:"S" help:"Write the assembly that cc would be given; to standard output, without -o."`
	Header   string   `placeholder:"FILE.h" help:"Write C declarations of the exported procs."`
}

// A product is a file to write.
type product struct {
	name       string
	executable bool
	make       func(*machine.Program) ([]byte, error)
	data       []byte
}

func (*buildCommand) Help() string {
	return examples("build examples/hello.tal -o hello", "build -S examples/hello.tal")
}

func (c *buildCommand) Run(s *session) error {
	if c.Assembly {
		c.Output = cmp.Or(c.Output, "-")
	}
	if err := c.validate(s); err != nil {
		return err
	}
	quiet := c.Output == "-" || c.Header == "-"
	if !quiet {
		s.records = []diag.Record{}
	}
	program, err := s.link(c.Files, link.Options{Partial: c.Object || c.Output == ""})
	if program == nil {
		return err
	}
	var stop func()
	s.ctx, stop = signal.NotifyContext(s.ctx, os.Interrupt) // so that temporary files are removed
	defer stop()
	products := c.products(s)
	for _, p := range products {
		progress := cli.Working(s.stderr, "building")
		p.data, err = p.make(program.Code)
		if progress.Done(); err != nil {
			s.report(diag.NewSource(c.Files[0], nil), buildFault(err))
			return nil
		}
	}
	for _, p := range products {
		if err := p.write(s); err != nil {
			s.report(diag.NewSource(p.name, nil), buildFault(fmt.Errorf("cannot write the file: %w", err)))
			return nil
		}
	}
	if !quiet {
		s.summarize("%s: built%s", products[0].name, assuming(program.Code))
	}
	return nil
}

func (c *buildCommand) validate(s *session) error {
	switch {
	case c.Output == "" && (c.Header == "" || c.Object):
		return errors.New("say where the result goes, with -o")
	case slices.ContainsFunc(c.Files, func(file string) bool { return cli.SameFile(file, c.Output) || cli.SameFile(file, c.Header) }):
		return errors.New("the output would overwrite the program")
	case c.Header != "" && filepath.Clean(c.Header) == filepath.Clean(c.Output) || cli.SameFile(c.Header, c.Output):
		return errors.New("-o and --header name the same file")
	case s.json && (c.Output == "-" || c.Header == "-"):
		return errors.New("--json and the output both need standard output")
	}
	return nil
}

func (c *buildCommand) products(s *session) (products []*product) {
	kind := native.Executable
	if c.Object {
		kind = native.Object
	}
	if c.Assembly {
		products = append(products, &product{name: c.Output, make: func(p *machine.Program) ([]byte, error) { return native.Assembly(p, kind) }})
	} else if c.Output != "" {
		products = append(products, &product{name: c.Output, executable: !c.Object, make: func(p *machine.Program) ([]byte, error) { return native.Build(s.ctx, p, kind) }})
	}
	if c.Header != "" {
		products = append(products, &product{name: c.Header, make: native.Header})
	}
	return products
}

func (p *product) write(s *session) error {
	if p.name == "-" {
		_, err := s.stdout.Write(p.data)
		return err
	}
	mode := os.FileMode(0o666)
	if p.executable {
		mode = 0o777
	}
	return cli.Replace(s.ctx, p.name, p.data, mode)
}

func buildFault(err error) diag.Diagnostic {
	d := diag.Diagnostic{Code: diag.NotBuilt, Message: err.Error()}
	switch {
	case errors.Is(err, native.ErrMachine):
		d.Code, d.Fix = diag.NotNative, "use talcheck run for a Mini-KAM program"
	case errors.Is(err, native.ErrNoMain):
		d.Code, d.Fix = diag.NothingToRun, "add a proc named main, or make an object with -c"
	case errors.Is(err, native.ErrNoCompiler):
		d.Code, d.Fix = diag.NoCompiler, "install gcc or clang, or write the assembly with -S and build it elsewhere"
	}
	return d
}
