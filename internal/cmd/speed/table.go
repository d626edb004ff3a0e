package main

import (
	"errors"
	"fmt"
	"strings"
)

// A comparison writes its inputs, and measures them.
type comparison struct {
	name string
	make func(*lab) ([]row, error)
}

// A row is one figure. It has no target if that is empty.
type row struct {
	what, ours, peer, ratio, target string
	holds                           bool
}

const layout = "%-28s %-22s %9s %9s %7s  %-9s %s"

func (l *lab) print(columns ...any) {
	fmt.Fprintln(l.out, strings.TrimRight(fmt.Sprintf(layout, columns...), " "))
}

// tabulate prints each comparison as soon as it is made. One that cannot be made is a miss.
func (l *lab) tabulate(all []comparison) error {
	l.print("", "", "talcheck", "beside", "ratio", "target", "")
	made, misses := 0, 0
	for _, c := range all {
		if !l.only.MatchString(c.name) {
			continue
		}
		made++
		rows, err := c.make(l)
		if errors.Is(err, errNoRuns) {
			continue
		} else if err != nil {
			misses++
			fmt.Fprintf(l.out, "%-28s NOT MEASURED: %v\n", c.name, err)
		}
		for _, r := range rows {
			verdict := ""
			if r.holds {
				verdict = "holds"
			} else if r.target != "" {
				verdict = "MISSED"
				misses++
			}
			l.print(c.name, r.what, r.ours, r.peer, r.ratio, r.target, verdict)
			c.name = ""
		}
	}
	switch {
	case made == 0:
		return fmt.Errorf("no comparison matches %s", l.only)
	case misses > 0:
		return fmt.Errorf("targets missed or not measured: %d", misses)
	}
	return nil
}

// A quantity is a measurement that prints with its unit.
type quantity interface {
	~float64
	fmt.Stringer
}

type (
	seconds   float64
	megabytes float64
)

func (s seconds) String() string {
	if s < 0.1 {
		return fmt.Sprintf("%.1f ms", 1000*float64(s))
	}
	return fmt.Sprintf("%.2f s", float64(s))
}

func (m megabytes) String() string { return fmt.Sprintf("%.0f MB", float64(m)) }

// faster compares speeds, where ours should be at least some multiple of the peer's.
func faster(ours, peer seconds, least float64) row {
	ratio := float64(peer / ours)
	return row{"speed", ours.String(), peer.String(), fmt.Sprintf("%.2f", ratio), fmt.Sprint("≥ ", least), ratio >= least}
}

// beside compares costs, with no target.
func beside[Q quantity](what string, ours, peer Q) row {
	return row{what: what, ours: ours.String(), peer: peer.String(), ratio: fmt.Sprintf("%.2f", float64(ours/peer))}
}

// within compares costs, where ours should be at most some multiple of the peer's.
func within[Q quantity](what string, ours, peer Q, most float64) row {
	r := beside(what, ours, peer)
	r.target, r.holds = fmt.Sprint("≤ ", most), float64(ours/peer) <= most
	return r
}

// under compares a cost with a limit. One of zero was not measured, and does not hold.
func under[Q quantity](what string, ours, most Q) row {
	return row{what: what, ours: ours.String(), target: "≤ " + most.String(), holds: 0 < ours && ours <= most}
}
