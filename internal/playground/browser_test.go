package playground_test

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the page, at laptop and phone widths")

// A browser shows the page. Its methods wait for what they need, or fail the test.
type browser struct {
	testing.TB
	ctx context.Context
}

func openBrowser(t testing.TB, address string) browser {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	i := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if i < 0 {
		t.Skip("there is no Chromium on PATH")
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(names[i]), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.StartTimeout(time.Minute)}
	for _, name := range []string{"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-dev-shm-usage", "hide-scrollbars",
		"disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := browser{t, ctx}
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1366, 768), chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}
	b.see("#verdict", "Memory safe")
	return b
}

func run[T any](b browser, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		b.Fatalf("%v, on a page that says:\n%s", err, text)
	}
	return result
}

// await waits until a JavaScript expression is true.
func (b browser) await(expression string) {
	b.Helper()
	run(b, chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			if holds, _ := chromedp.Evaluate[bool]("Boolean("+expression+")")(ctx, t); holds { // it fails while a page loads
				return nil
			}
		}
		return fmt.Errorf("never true: %s", expression)
	}))
}

// see waits until the checker has replied, and an element holds a text.
func (b browser) see(selector, text string) {
	b.Helper()
	b.await(fmt.Sprintf(`document.body.ariaBusy === "false" && document.querySelector(%q)?.textContent.includes(%q)`, selector, text))
}

func (b browser) click(selector string) {
	b.Helper()
	run(b, chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) press(keys string, modifiers ...chromedp.Modifier) {
	b.Helper()
	run(b, chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// follow goes to a link that carries a text.
func (b browser) follow(language, text string) {
	b.Helper()
	script := `new Promise((done) => { addEventListener("hashchange", () => done(true)); location.hash = %q })`
	run(b, chromedp.Evaluate[bool](fmt.Sprintf(script, url.Values{language: {text}}.Encode()), chromedp.EvalAwaitPromise))
}

// photograph checks that the page fits each width, and keeps the screenshots that were asked for.
func (b browser) photograph(name string) {
	b.Helper()
	for _, size := range [][2]int64{{390, 844}, {1366, 768}} {
		run(b, chromedp.EmulateViewport(size[0], size[1]))
		b.await(fmt.Sprintf("innerWidth === %d && document.documentElement.scrollWidth <= innerWidth", size[0]))
		if *screenshots != "" {
			file := filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, size[0]))
			if err := os.WriteFile(file, run(b, chromedp.FullScreenshot(100)), 0o666); err != nil {
				b.Fatal(err)
			}
		}
	}
}
