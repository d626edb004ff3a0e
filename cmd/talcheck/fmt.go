package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/internal/format"
	"github.com/talcheck/tal/talcheck/diag"
)

type fmtCommand struct {
	Files   []string `arg:"" name:"file" help:"Programs to format; - is standard input."`
	Write   bool     `short:"w" help:"Rewrite the files, and print nothing."`
	Unicode bool     `xor:"spelling" help:"Spell symbols in Unicode."`
	ASCII   bool     `xor:"spelling" name:"ascii" help:"Spell symbols in ASCII."`
}

func (*fmtCommand) Help() string {
	return examples("fmt --unicode examples/exchange.tal", "fmt -w examples/exchange.tal")
}

func (c *fmtCommand) Run(s *session) error {
	if c.Write && slices.Contains(c.Files, "-") {
		return errors.New("-w cannot rewrite standard input")
	}
	spelling := format.AsWritten
	if c.Unicode {
		spelling = format.Unicode
	} else if c.ASCII {
		spelling = format.ASCII
	}
	for _, name := range c.Files {
		data, ok := s.load(name)
		if !ok {
			continue
		}
		source := diag.NewSource(name, data)
		progress := cli.Working(s.stderr, "formatting")
		text, diagnostics := format.Source(s.ctx, source, spelling)
		progress.Done()
		var err error
		switch {
		case len(diagnostics) > 0:
			s.report(source, diagnostics...)
		case !c.Write:
			_, err = io.WriteString(s.stdout, text)
		case text != string(data):
			err = cli.Replace(s.ctx, name, []byte(text), 0o666)
		}
		if err != nil {
			s.report(source, diag.Diagnostic{Code: diag.NotWritten, Message: fmt.Sprint("cannot write the formatted text: ", err)})
		}
	}
	return nil
}
