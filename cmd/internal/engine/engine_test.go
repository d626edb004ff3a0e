package engine

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/talcheck/tal/examples"
	"github.com/talcheck/tal/talcheck/diag"
)

func ask(t *testing.T, e *Engine, r Request) Reply {
	t.Helper()
	reply, err := e.Answer(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func example(t *testing.T, name string) string {
	text, err := examples.Files.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestStartersGetTheVerdictsThatTheyAreNamedFor(t *testing.T) {
	for _, s := range starters {
		do := map[string]string{"tal": "check", "ml": "run", "forth": "run", "sequent": "prove"}[s.Language]
		reply := ask(t, new(Engine), Request{Do: do, Text: s.Text, Language: s.Language, Machine: "logic"})
		want := diag.Accepted
		if strings.Contains(s.Name, "not") || strings.Contains(s.Name, "may") {
			want = diag.Rejected
		}
		output := map[string]string{"ml": "55", "forth": "0 1 4 9 16 25 36 49 64 81 "}[s.Language]
		if reply.Status != want || reply.Output != output || (do == "prove") != (reply.Proof != nil) {
			t.Errorf("%s, %s: got %+v", s.Language, s.Name, reply)
		}
	}
}

func TestTheCursorChoosesAStep(t *testing.T) {
	for cursor, want := range map[int]string{1: "letRgnInf", 7: "alloc 1", 14: "select 0", 15: "select 0", 99: "select 0"} {
		reply := ask(t, new(Engine), Request{Do: "check", Text: example(t, "faulty/dangling.tal"), Line: cursor})
		if reply.Status != diag.Rejected || len(reply.Steps) != 1 || reply.Steps[0].Text != want || reply.Steps[0].Faulty != (cursor >= 14) {
			t.Errorf("line %d: got %+v", cursor, reply)
		}
	}
}

func TestAVerdictListsItsAssumptions(t *testing.T) {
	if reply := ask(t, new(Engine), Request{Do: "check", Text: example(t, "hello.tal")}); !strings.HasPrefix(reply.Verdict, "Memory safe; assumes ") {
		t.Errorf("got %q", reply.Verdict)
	}
}

func TestStepsDependOnlyOnTheirRequest(t *testing.T) {
	var used Engine
	for _, r := range []Request{
		{Text: starters[0].Text, From: 5}, {Text: starters[0].Text, Steps: 100, Line: 12}, {Text: starters[0].Text, From: 1, Steps: 100},
		{Text: example(t, "faulty/dangling.tal"), Steps: 100}, {Text: "machine minikam\n", From: 1},
	} {
		r.Do = "step"
		if got, want := ask(t, &used, r).Machine.State, ask(t, new(Engine), r).Machine.State; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestEndlessOutputIsStopped(t *testing.T) {
	text := `: shout begin ." ` + strings.Repeat("a", 200) + `" again ; shout`
	reply := ask(t, new(Engine), Request{Do: "run", Language: "forth", Text: text})
	if !strings.HasSuffix(reply.Output, "too much output)") || len(reply.Output) > 3*maxOutput {
		t.Errorf("got %d bytes, and %q", len(reply.Output), reply.Verdict)
	}
}

func TestBadRequestsAreUndecided(t *testing.T) {
	for _, request := range []string{"", `{"do": "dance"}`, `{"do": "prove", "machine": "z80"}`, `{"do": "run", "language": "c"}`} {
		if got := new(Engine).AnswerJSON(t.Context(), request); !strings.HasPrefix(got, `{"status":3,`) {
			t.Errorf("%s: got %s", request, got)
		}
	}
}

func TestMemoryChangesNoReply(t *testing.T) {
	var used Engine
	for _, name := range []string{"exchange.tal", "faulty/dangling.tal", "exchange.tal"} {
		for line := range 20 {
			r := Request{Do: "check", Text: example(t, name), Line: line}
			if diff := cmp.Diff(ask(t, new(Engine), r), ask(t, &used, r)); diff != "" {
				t.Fatalf("%s, line %d: %s", name, line, diff)
			}
		}
	}
}
