package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/talcheck/tal/internal/playground"
)

type playgroundCommand struct {
	Port   uint16 `xor:"mode" help:"The port on 127.0.0.1. The default is any free one." placeholder:"N"`
	Export string `xor:"mode" help:"Write the page as static files to a new or empty folder, and serve nothing." placeholder:"DIR"`
}

func (*playgroundCommand) Help() string {
	return examples("playground --export site")
}

func (c *playgroundCommand) Run(s *session) error {
	if c.Export == "" {
		return playground.Serve(s.ctx, c.Port, func(url string) {
			fmt.Fprintf(s.stdout, "The playground is at %s (Ctrl-C stops it)\n", url)
		})
	}
	if entries, err := os.ReadDir(c.Export); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; export to a new folder", c.Export)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.CopyFS(c.Export, playground.Site()); err != nil {
		return err
	}
	s.summarize("Wrote the playground to %s. Any web server can host that folder.", c.Export)
	return nil
}
