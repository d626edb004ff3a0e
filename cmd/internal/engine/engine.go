// Package engine answers the playground page's requests. It runs in the browser,
// as WebAssembly, and anywhere else for its tests.
package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/talcheck/tal/internal/debug"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
)

// A Request says all that its reply depends on, so the page may replace a busy
// engine by a new one at any time.
type Request struct {
	Do       string // examples, check, step, prove, compile or run
	Text     string
	Language string // of compile and run: ml or forth
	Machine  string // of prove: logic, minikam or x86
	Line     int    // the line to explain; or the one to stop before, in the last Steps
	From     int64  // step goes to this step, and then
	Steps    int64  // this many further
}

// A Reply has a verdict, and whatever else its request asked for.
type Reply struct {
	Status      int           `json:"status"` // as the command's exit status
	Verdict     string        `json:"verdict"`
	Diagnostics []diag.Record `json:"diagnostics,omitempty"`

	Examples []Example `json:"examples,omitempty"`
	Steps    []Step    `json:"steps,omitempty"`
	Machine  *Machine  `json:"machine,omitempty"`
	Proof    *Proof    `json:"proof,omitempty"`
	Assembly string    `json:"assembly,omitempty"`
	Output   string    `json:"output,omitempty"`
}

// An Engine remembers what it has learnt of the latest program, since most
// requests only move the cursor or take a step. The zero Engine is ready.
type Engine struct {
	text    string
	checked *checked
	stepper *debug.Stepper
}

// AnswerJSON is Answer, with both sides as JSON. An error is an undecided verdict.
func (e *Engine) AnswerJSON(ctx context.Context, request string) string {
	var r Request
	var reply Reply
	err := json.Unmarshal([]byte(request), &r)
	if err == nil {
		reply, err = e.Answer(ctx, r)
	}
	if err != nil {
		reply = Reply{Status: diag.Undecided, Verdict: err.Error()}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // a Reply is plain data
	return text.String()
}

// Answer does what a request asks.
func (e *Engine) Answer(ctx context.Context, r Request) (Reply, error) {
	if r.Text != e.text {
		*e = Engine{text: r.Text}
	}
	source := diag.NewSource("program", []byte(r.Text))
	switch r.Do {
	case "examples":
		return listExamples()
	case "check":
		return e.check(ctx, source, r.Line)
	case "step":
		return e.step(ctx, source, r), nil
	case "prove":
		return prove(ctx, source, r.Machine)
	case "compile", "run":
		return compile(ctx, source, r.Language, r.Do == "run")
	}
	return Reply{}, fmt.Errorf("unknown request %q", r.Do)
}

var verdicts = map[int]string{
	diag.Accepted:   "Memory safe",
	diag.Rejected:   "Rejected",
	diag.Unreadable: "Cannot be read",
	diag.Undecided:  "Undecided",
}

func judge(source *diag.Source, diagnostics []diag.Diagnostic) Reply {
	status := diag.Status(diagnostics)
	return Reply{Status: status, Verdict: verdicts[status], Diagnostics: diag.Records(source, diagnostics)}
}

// assume adds to a verdict of safety what it takes on trust.
func (r *Reply) assume(program *talcheck.Program) {
	if assumptions := program.Assumptions(); r.Status == diag.Accepted && assumptions != nil {
		r.Verdict += "; assumes " + strings.Join(assumptions, "; ")
	}
}
