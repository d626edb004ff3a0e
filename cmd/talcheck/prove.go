package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/internal/cli"
	"github.com/talcheck/tal/minikam"
	"github.com/talcheck/tal/proofs/figure"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talcheck/slcomp"
	"github.com/talcheck/tal/x86"
)

type proveCommand struct {
	Sequent string `arg:"" help:"The sequent, after any definitions; - is standard input. Or FILE.smt2, an SL-COMP problem."`
	Machine string `help:"The machine whose cells and registers the sequent speaks of: ${enum}." enum:"logic,minikam,x86" default:"logic"`
	LaTeX   bool   `name:"latex" help:"Print the derivation as a LaTeX proof tree."`
	SMT2    bool   `name:"smt2" help:"Read an SL-COMP problem, from - or a file of any name."`
}

var dialects = map[string]*formulae.Dialect{"logic": formulae.Plain, "minikam": minikam.Set.Dialect, "x86": x86.Set.Dialect}

// A proveRecord is an answer as it is printed.
type proveRecord struct {
	Validity       talcheck.Validity `json:"validity"`
	Derivation     *figure.Tree      `json:"derivation,omitempty"`
	LaTeX          string            `json:"latex,omitempty"`
	Counterexample []string          `json:"counterexample,omitempty"`
	Reason         string            `json:"reason,omitempty"`
}

func (*proveCommand) Help() string {
	return examples("prove 'a[int] * b[int] |- b[int] * top'", "prove --machine x86 'l:N || l[int] |- junk(l, 8)'")
}

func (c *proveCommand) Run(s *session) error {
	if c.SMT2 || strings.EqualFold(filepath.Ext(c.Sequent), ".smt2") {
		return solve(s, c.Sequent)
	}
	text, ok := []byte(c.Sequent), true
	if c.Sequent == "-" {
		if text, ok = s.load("-"); !ok {
			return nil
		}
	}
	source, dialect := diag.NewSource("sequent", text), dialects[c.Machine]
	sequent, faults := talcheck.ReadSequent(dialect, source)
	if !s.report(source, faults...) {
		return nil
	}
	progress := cli.Working(s.stderr, "proving")
	answer, err := talcheck.Prove(s.ctx, dialect, sequent, s.options)
	progress.Done()
	if err != nil {
		return err
	}
	record := proveRecord{Validity: answer.Validity, Derivation: answer.Derivation(), Reason: answer.Reason}
	var evidence string
	switch {
	case answer.Validity == talcheck.Unknown:
		evidence = answer.Reason
		s.conclude(diag.NotProved)
	case answer.Validity == talcheck.Invalid:
		evidence = strings.TrimSpace(answer.Counterexample.String())
		record.Counterexample = strings.Split(evidence, "\n")
		s.conclude(diag.FalseLemma)
	case c.LaTeX:
		record.LaTeX = record.Derivation.LaTeX()
		evidence = record.LaTeX
	default:
		evidence = record.Derivation.String()
	}
	if s.records = nil; s.json {
		encoder := json.NewEncoder(s.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(record)
	}
	_, err = fmt.Fprintf(s.stdout, "%s\n%s\n", answer.Validity, strings.TrimSpace(evidence))
	return err
}

// solve answers an SL-COMP problem, on the last line.
func solve(s *session, name string) error {
	data, ok := s.load(name)
	if !ok {
		return nil
	}
	source := diag.NewSource(name, data)
	progress := cli.Working(s.stderr, "solving")
	answer, faults := slcomp.Solve(s.ctx, source)
	progress.Done()
	s.report(source, faults...)
	if answer == slcomp.Sat {
		s.conclude(diag.FalseLemma)
	} else if answer == slcomp.Unknown {
		s.conclude(diag.NotProved)
	}
	s.flush()
	_, err := fmt.Fprintln(s.stdout, answer)
	return err
}

// conclude makes the exit status that of a code, for an answer that is no diagnostic.
func (s *session) conclude(code diag.Code) {
	s.diagnostics = append(s.diagnostics, diag.Diagnostic{Code: code})
}
