package model

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/talcheck/tal/talcheck/diag"
)

// A mutant is a deliberately unsound change to the trusted code. All are built
// into one test binary with an overlay, each behind a switch that exists only there.
type mutant struct {
	name string
	// where is the topic or setting of Rules that must catch it. If it starts
	// with "machine", it is a program in which Program must.
	where string
	patch
}

// A patch replaces text that occurs once in a file. In the new text, ON says
// whether the mutant is switched on.
type patch struct{ file, old, new string }

// always and never fix the value of a condition.
func always(file, condition string) patch { return patch{file, condition, "(ON || " + condition + ")"} }
func never(file, condition string) patch  { return patch{file, condition, "(!ON && " + condition + ")"} }

// instead replaces a statement.
func instead(file, statement, other string) patch {
	return patch{file, statement, "if ON { " + other + " } else { " + statement + " }"}
}

// waive drops the requirement that is refused with a reason.
func waive(file, reason string) patch {
	return patch{file, strconv.Quote(reason), "waivedIf(ON, " + strconv.Quote(reason) + ")"}
}

const (
	switchName = "TALCHECK_MUTANT"
	switchFile = `package %s
import "os"
var mutantOn = os.Getenv("` + switchName + `")
func waivedIf(on bool, reason string) string { if on { return "" }; return reason }
`
)

// buildMutants returns this package's test binary, with every patch in it.
func buildMutants(t *testing.T) string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	apply := func(name string, p patch) {
		path := filepath.Join(root, p.file)
		if files[path] == "" {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files[path] = string(text)
			files[filepath.Join(filepath.Dir(path), "mutant.go")] = fmt.Sprintf(switchFile, filepath.Base(filepath.Dir(path)))
		}
		if n := strings.Count(files[path], p.old); n != 1 {
			t.Errorf("%s: %s has %q %d times, want once", name, p.file, p.old, n)
		}
		files[path] = strings.Replace(files[path], p.old, strings.ReplaceAll(p.new, "ON", "(mutantOn == "+strconv.Quote(name)+")"), 1)
	}
	apply("waivers", patch{"logic/context.go", "if !condition {", `if !condition && reason != "" {`})
	for _, m := range mutants {
		apply(m.name, m.patch)
	}
	if t.Failed() {
		t.FailNow()
	}

	dir, replace := t.TempDir(), map[string]string{}
	write := func(name string, data []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	for path, text := range files {
		replace[path] = write(fmt.Sprint(len(replace), ".go"), []byte(text))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(dir, "mutants.exe")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", write("overlay.json", overlay), "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func TestMutantsAreCaught(t *testing.T) {
	if name := os.Getenv(switchName); name != "" {
		catch(t, name)
		return
	}
	if testing.Short() {
		t.Skip("builds a second test binary")
	}
	binary := buildMutants(t)
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			command := exec.CommandContext(t.Context(), binary, "-test.run=^TestMutantsAreCaught$")
			command.Env = append(os.Environ(), switchName+"="+m.name)
			out, err := command.CombinedOutput()
			if t.Logf("%s", out); err != nil || !strings.HasPrefix(string(out), "caught: ") {
				t.Fail()
			}
		})
	}
}

// catch runs in the patched binary. Only a counterexample counts as a catch.
func catch(t *testing.T, name string) {
	for _, m := range mutants {
		switch {
		case m.name != name:
		case strings.HasPrefix(m.where, "machine"):
			if report := check(t, m.where, Options{}); report.Accepted && report.Fault != nil {
				fmt.Println("caught:", report.Fault.Message)
			}
		default:
			table, err := Rules(t.Context(), Options{topic: m.where})
			if err == nil && table.Faults[0].Code == diag.UnsoundRule {
				fmt.Println("caught:", table.Faults[0].Message)
			}
		}
	}
}

// TestRules shows that the topics are quiet without a mutant. This shows that
// the mutants' programs are then rejected.
func TestMutantProgramsAreRejected(t *testing.T) {
	for _, m := range mutants {
		if strings.HasPrefix(m.where, "machine") && check(t, m.where, Options{}).Accepted {
			t.Errorf("%s: the real checker accepts its program", m.name)
		}
	}
}
