package talcheck_test

import (
	"os"
	"strings"
	"testing"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/talcheck"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/x86"
)

// decide answers a sequent. If it is valid, its recorded steps must replay.
func decide(t *testing.T, dialect *formulae.Dialect, text string) talcheck.Answer {
	t.Helper()
	sequent, faults := talcheck.ReadSequent(dialect, diag.NewSource("sequent", []byte(text)))
	if faults != nil {
		t.Fatalf("%s: %s", text, faults[0].Message)
	}
	answer, err := talcheck.Prove(t.Context(), dialect, sequent, talcheck.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if answer.Validity == talcheck.Valid && answer.Derivation() == nil {
		t.Errorf("%s: the derivation does not replay", text)
	}
	return answer
}

func TestSequents(t *testing.T) {
	for name, dialect := range map[string]*formulae.Dialect{
		"cases/logic/sequents.txt": formulae.Plain,
		"sequents/logic.txt":       formulae.Plain,
		"sequents/x86.txt":         x86.Set.Dialect,
	} {
		text, err := os.ReadFile("../testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if strings.HasPrefix(line, "#") {
				continue
			}
			fields := strings.SplitN(strings.TrimSpace(line), " | ", 3)
			t.Run(fields[1], func(t *testing.T) {
				got := decide(t, dialect, fields[2]).Validity
				if want := fields[0]; string(got) != want && (want != "notvalid" || got == talcheck.Valid) {
					t.Errorf("%s is %s, want %s", fields[2], got, want)
				}
			})
		}
	}
}
