package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/talcheck/tal/talcheck/diag"
)

// A Row counts what was tried of one rule, connective or instruction.
type Row struct {
	Group, Name string
	// Applied and Refused are the instances in which the checker used it, and would not.
	Applied, Refused int
	// Tally counts the memories of those that it applied.
	Tally
	// refutes says that the rule applies only where there is no memory.
	refutes bool
}

// A Table is what checking the rules showed.
type Table struct {
	Rows []Row // or none, after a counterexample
	// Faults has the first counterexample, or else the rows that were never
	// exercised with true premises. Its diagnostics have no position.
	Faults []diag.Diagnostic
}

// A job tries some instances, counts them, and returns a counterexample or nil.
type job struct {
	topic string
	run   func(context.Context, counts) *diag.Diagnostic
}

// counts holds rows by group and name.
type counts map[[2]string]*Row

func (c counts) row(group, name string) *Row {
	key := [2]string{group, name}
	if c[key] == nil {
		c[key] = &Row{}
	}
	return c[key]
}

// Rules checks the kernel's rules on small judgments, the typing of every
// instruction of both machines, and that atoms can be renamed. It stops at the
// first counterexample. The error is the context's.
func Rules(ctx context.Context, options Options) (Table, error) {
	table := Table{Rows: kernelRows()}
	jobs := kernelJobs(options)
	for _, m := range subjects() {
		rows, more := m.jobs(options)
		table.Rows, jobs = append(table.Rows, rows...), append(jobs, more...)
	}
	table.Rows = append(table.Rows, Row{Group: renaming, Name: "satisfaction"}, Row{Group: renaming, Name: "execution"})
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !strings.Contains(j.topic, options.topic) })

	tallies, faults := make([]counts, len(jobs)), make([]*diag.Diagnostic, len(jobs))
	err := options.each(ctx, len(jobs), func(i int) bool {
		tallies[i] = counts{}
		faults[i] = jobs[i].run(ctx, tallies[i])
		return faults[i] == nil
	})
	if err != nil {
		return Table{}, err
	}
	for i := range table.Rows {
		row := &table.Rows[i]
		for _, c := range tallies {
			if part := c[[2]string{row.Group, row.Name}]; part != nil {
				row.Applied, row.Refused = row.Applied+part.Applied, row.Refused+part.Refused
				row.add(part.Tally)
			}
		}
		if row.Applied == 0 || row.Exact+row.Inexact == 0 && !row.refutes {
			table.Faults = append(table.Faults, diag.Diagnostic{Code: diag.UntriedRule,
				Message: fmt.Sprintf("%s %s was never exercised with true premises", row.Group, row.Name),
				Fix:     "give it an entry in talcheck/model/steps.go, and instances in topics.go or machines.go"})
		}
	}
	if i := slices.IndexFunc(faults, func(d *diag.Diagnostic) bool { return d != nil }); i >= 0 {
		return Table{Faults: []diag.Diagnostic{*faults[i]}}, nil
	}
	return table, nil
}
