package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// Progress is a line on a terminal that says what is being done, and for how long.
type Progress struct {
	percent atomic.Int64
	stop    chan struct{}
	drawing sync.WaitGroup
}

// Working starts a line of progress, which appears after a second, and only if w is a terminal.
func Working(w io.Writer, doing string) *Progress {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return &Progress{}
	}
	return draw(w, doing)
}

func draw(w io.Writer, doing string) *Progress {
	p := &Progress{stop: make(chan struct{})}
	p.drawing.Go(func() {
		for seconds, line := 1, ""; ; seconds++ {
			select {
			case <-p.stop:
				if line != "" {
					fmt.Fprint(w, strings.Repeat(" ", len(line)), "\r")
				}
				return
			case <-time.After(time.Second):
			}
			if line = fmt.Sprintf("%s, %d s", doing, seconds); p.percent.Load() > 0 {
				line += fmt.Sprintf(", %d%%", p.percent.Load())
			}
			fmt.Fprint(w, line, "\r")
		}
	})
	return p
}

// Set says how much of the work is done.
func (p *Progress) Set(done, total int) { p.percent.Store(int64(100 * done / max(total, 1))) }

// Done erases the line. Call it once, before anything else is printed.
func (p *Progress) Done() {
	if p.stop != nil {
		close(p.stop)
		p.drawing.Wait()
	}
}
