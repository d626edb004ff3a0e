package playground_test

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/talcheck/tal/examples"
	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/internal/playground"
)

func serve(t testing.TB) (address string) {
	ready, failed := make(chan string), make(chan error, 1)
	go func() { failed <- playground.Serve(t.Context(), 0, func(url string) { ready <- url }) }()
	select {
	case address = <-ready:
	case err := <-failed:
		t.Fatal(err)
	}
	return address
}

func TestServesOnLoopbackUnderThePagesPolicy(t *testing.T) {
	address := serve(t)
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("serves at %s", address)
	}
	response, err := http.Get(address + "worker.js")
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	page, _ := fs.ReadFile(playground.Site(), "index.html")
	policy := response.Header.Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(string(page), `content="`+policy+`"`) {
		t.Errorf("the policy is %q, or the page has another", policy)
	}
}

func TestDownloadIsUnderFiveMegabytes(t *testing.T) {
	size := 0
	err := fs.WalkDir(playground.Site(), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(playground.Site(), name) // a folder has none
		size += len(data)
		return err
	})
	if err != nil || size >= 5_000_000 {
		t.Errorf("the site has %d bytes (error %v)", size, err)
	}
}

func TestPage(t *testing.T) {
	b := openBrowser(t, serve(t))
	for _, scene := range []struct {
		name string
		play func(browser)
	}{
		{"edit, repair and step", editRepairAndStep}, {"pointing", pointing}, {"links", links}, {"markup", markup},
		{"loops", loops}, {"deep nesting", deepNesting}, {"compilers", compilers}, {"prover", prover}, {"static host", staticHost},
	} {
		if !t.Run(scene.name, func(t *testing.T) { scene.play(browser{t, b.ctx}) }) {
			break // each scene starts where the last one ended
		}
	}
}

func editRepairAndStep(b browser) {
	b.click("#editor .cm-line:nth-child(14)")
	b.see("#types h2", "select 0")
	b.press(strings.Repeat(kb.ArrowDown, 4), chromedp.ModifierAlt) // moves the line
	b.see("#diagnostics", "region r was ended")
	b.see(".cm-lintRange-error", "select")
	b.see("#types .needed", "region(r)")
	b.photograph("rejected")

	b.press(strings.Repeat(kb.ArrowUp, 4), chromedp.ModifierAlt)
	b.see("#verdict", "Memory safe")
	b.click("#views [value=run]")
	b.see("#machine h2", "letRgnInf")
	for _, next := range []string{"push", "alloc 1", "swap"} {
		b.click("#step")
		b.see("#machine h2", next)
	}
	b.click("#back")
	b.see("#editor .next", "alloc 1")
	b.click("#editor .cm-line:nth-child(14)")
	b.click("#to-cursor")
	b.see("#machine h2", "select 0")
	b.photograph("run")
	b.click("#continue")
	b.see("#machine h2", "halted with 7")
	b.click("#views [value=types]")
}

func pointing(b browser) {
	b.click("#editor .cm-line:nth-child(12)")
	b.see("#types h2", "store 0")
	b.click(".part.changed")
	b.see("#types svg .lit", "junk")
	b.photograph("types")

	text, _ := examples.Files.ReadFile("sort.tal")
	b.follow("tal", string(text))
	b.click("#editor .cm-line:nth-child(20)")
	b.see("#types", "array")
	b.photograph("x86")
}

func links(b browser) {
	b.click("#editor .cm-line")
	b.press(kb.Home + "; ∀ 100% a+b & #c\r")
	b.see("#editor .cm-line", "; ∀ 100% a+b & #c")
	b.click("#link")
	b.await(`location.hash.includes("100%25")`)
	run(b, chromedp.Evaluate[bool](`window.stale = true; location.reload(); true`)) // the browser may not yet know the page's address
	b.await(`!window.stale`)
	b.see("#editor .cm-line", "; ∀ 100% a+b & #c")

	// The page may save its text in the address just after a link is followed.
	run(b, chromedp.Evaluate[bool](`const saved = location.href; location.hash = "tal=followed"; history.replaceState(null, "", saved); true`))
	b.see("#editor .cm-line", "followed")
}

func markup(b browser) {
	const text = `<img id=injected src=icon.svg>`
	b.follow("forth", `: greet ." `+text+`" ; greet`)
	b.see("#assembly", "machine x86")
	b.click("#execute")
	b.see("#output", text)
	b.follow("forth", "<b>bold</b>")
	b.see("#diagnostics", "<b>bold</b>")
	b.await(`!document.getElementById("injected")`)
}

func loops(b browser) {
	b.follow("tal", "machine minikam\nmain:\nagain: { top }\n    jmp again\n")
	b.click("#views [value=run]")
	b.see("#machine h2", "after 0 steps")
	b.click("#continue")
	b.see("#machine h2", "00,000 steps")
	b.click("#continue")
	b.see("#continue", "Run")
	b.click("#views [value=types]")

	b.follow("forth", ": spin begin again ; spin")
	b.see("#verdict", "Memory safe")
	b.click("#execute")
	b.see("#execute", "Stop")
	b.follow("forth", "nonesuch")
	b.see("#diagnostics", "nonesuch")
}

// deepNesting may exhaust the worker's stack. The page must then start another.
func deepNesting(b browser) {
	b.follow("sequent", strings.Repeat("(", 990)+"emp"+strings.Repeat(")", 990)+" |- emp")
	b.see("#verdict", "")
	b.follow("sequent", "emp |- false")
	b.see("#verdict", "Invalid")
}

func compilers(b browser) {
	b.click("#languages [value=ml]")
	b.see("#assembly", "machine minikam")
	b.click("#execute")
	b.see("#output", "55")
	b.photograph("ml")
	b.click("#open")
	b.see("#editor", "machine minikam")
	b.see("#verdict", "Memory safe")
}

func prover(b browser) {
	b.follow("sequent", "a[int] * b[char] |- b[char] * a[int]")
	b.see("#verdict", "Valid")
	b.see(".derivation", "b[char] ⊗ a[int]")
	b.photograph("valid")
	b.follow("sequent", "a[S(b)] * b[int] |- a[S(b)]")
	b.see("#verdict", "Invalid")
	b.see("#proof svg", "b")
	b.photograph("invalid")
}

// staticHost serves the exported files from a subfolder, with no headers of ours.
func staticHost(b browser) {
	server := httptest.NewServer(http.StripPrefix("/course/", http.FileServerFS(playground.Site())))
	defer server.Close()
	run(b, chromedp.Navigate(server.URL+"/course/"))
	b.see("#verdict", "Memory safe")
	b.await(`performance.getEntriesByType("resource").every((r) => r.name.startsWith(location.origin + "/course/"))`)
}

// BenchmarkKeystroke reports the median time from an edit to the new page, laid
// out, with the cursor in the middle of an example.
func BenchmarkKeystroke(b *testing.B) {
	page := openBrowser(b, serve(b))
	for _, name := range []string{"factorial.tal", "sort.tal", "coroutines.tal"} {
		text, _ := examples.Files.ReadFile(name)
		timeKeys(b, page, string(text))
	}
	for _, instructions := range []int{8000, 40_000} {
		var text strings.Builder
		if _, err := bench.Write(&text, io.Discard, bench.Options{Instructions: instructions}); err != nil {
			b.Fatal(err)
		}
		timeKeys(b, page, text.String())
	}
}

// timeKeys times an edit, and a move of the cursor.
func timeKeys(b *testing.B, page browser, text string) {
	lines := strings.Count(text, "\n")
	for action, keys := range map[string][]string{"edit": {" "}, "move": {kb.ArrowUp, kb.ArrowDown}} {
		b.Run(fmt.Sprintf("%d lines/%s", lines, action), func(b *testing.B) {
			page := browser{b, page.ctx}
			page.follow("tal", text+"; "+action)
			page.click("#editor .cm-line")
			page.press(strings.Repeat(kb.ArrowDown, min(lines/2, 60)) + kb.End)
			page.see("#verdict", "Memory safe")
			var times []float64
			for b.Loop() {
				run(page, chromedp.Evaluate[bool](timeNextRefresh+"; true"))
				page.press(keys[len(times)%len(keys)])
				times = append(times, run(page, chromedp.Evaluate[float64]("timed", chromedp.EvalAwaitPromise)))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "ms/key")
			b.ReportMetric(0, "ns/op")
		})
	}
}

const timeNextRefresh = `window.timed = new Promise((done) => {
	addEventListener("keydown", ({ timeStamp }) => new MutationObserver((_, observer) => {
		observer.disconnect();
		document.body.getBoundingClientRect();
		done(performance.now() - timeStamp);
	}).observe(document.getElementById("types"), { childList: true }), { once: true });
})`
