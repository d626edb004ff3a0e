package main

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var redraw = flag.Bool("redraw", false, "rewrite the pictures of the manual")

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The title of each picture in the manual is the command that draws it.
func TestPicturesAreCurrent(t *testing.T) {
	t.Chdir("../..")
	pages, _ := filepath.Glob("docs/*.md")
	shown := map[string]bool{}
	for _, page := range append(pages, "README.md") {
		for _, image := range regexp.MustCompile(`\]\((\S+\.svg) "talcheck ([^"]*)"\)`).FindAllStringSubmatch(contents(t, page), -1) {
			path := filepath.Join(filepath.Dir(page), image[1])
			_, want, _ := command(t, "", strings.Fields(image[2])...)
			if shown[path] = true; *redraw {
				if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if contents(t, path) != want || !strings.Contains(want, "<text") {
				t.Errorf("%s is out of date: go test ./cmd/talcheck -run Pictures -redraw", path)
			}
		}
	}
	pictures, _ := filepath.Glob("docs/pictures/*.svg")
	if len(pictures) == 0 || len(pictures) != len(shown) {
		t.Errorf("there are %d pictures, and the manual draws %d", len(pictures), len(shown))
	}
}

func TestTheTutorialListsItsFiles(t *testing.T) {
	t.Chdir("../..")
	tutorial := contents(t, "docs/tutorial.md")
	files, _ := filepath.Glob("examples/tutorial/*.tal")
	for _, file := range files {
		if !strings.Contains(tutorial, "```tal\n"+contents(t, file)+"```") {
			t.Errorf("the tutorial does not list %s as it is", file)
		}
	}
	if listings := strings.Count(tutorial, "```tal\n"); listings != len(files) {
		t.Errorf("%d listings for %d files", listings, len(files))
	}
}

func TestExercises(t *testing.T) {
	t.Chdir("../..")
	exercises, _ := filepath.Glob("examples/tutorial/exercises/*.tal")
	if len(exercises) == 0 {
		t.Fatal("no exercises")
	}
	answer := regexp.MustCompile(`(?s); Change from here\n.*; to here\.\n`)
	for _, path := range exercises {
		exercise, solution := contents(t, path), contents(t, strings.Replace(path, "exercises", "solutions", 1))
		if status, _, _ := command(t, exercise, "-"); status != 1 {
			t.Errorf("%s has status %d before it is solved", path, status)
		}
		if _, result, errs := command(t, solution, "run", "-"); result == "" || !strings.Contains(solution, "; RESULT "+result) {
			t.Errorf("the solution of %s gives %q\n%s", path, result, errs)
		}
		if answer.ReplaceAllString(exercise, "") != answer.ReplaceAllString(solution, "") {
			t.Errorf("the solution of %s changes more than it may", path)
		}
		if !strings.Contains(contents(t, "docs/tutorial.md"), filepath.ToSlash(path)) {
			t.Errorf("the tutorial does not set %s", path)
		}
	}
}

func TestExplainStopsAtTheFirstFault(t *testing.T) {
	status, stdout, stderr := command(t, unsafe, "explain", "--json", "-")
	var got struct{ Steps, Diagnostics []struct{ Line int } }
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 1 || len(got.Steps) != 1 || got.Steps[0].Line != 3 || len(got.Diagnostics) != 2 {
		t.Errorf("got %d, %+v, %v, %s", status, got, err, stderr)
	}
}

func TestDebugReadsAPipe(t *testing.T) {
	for script, want := range map[string]int{"step\r\nprint acc1": 0, "\uFEFFs\n\np acc1\nquit\nnonsense\n": 0, "s\np acc1\nnonsense\ns\n": 2} {
		status, stdout, _ := command(t, script, "debug", "../../examples/tutorial/reserves.tal")
		if status != want || !strings.HasSuffix(stdout, "step 1, before line 5: push\nacc1 = 1\n") {
			t.Errorf("%q gives %d:\n%s", script, status, stdout)
		}
	}
}
