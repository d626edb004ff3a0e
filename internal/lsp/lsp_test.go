package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/talcheck/tal/internal/bench"
	"github.com/talcheck/tal/talcheck"
)

const uri = "file:///test.tal"

type object = map[string]any

// An editor talks to a server through its streams.
type editor struct {
	testing.TB
	toServer *io.PipeWriter
	inbox    chan message
	orderly  chan bool
	version  int
}

type message struct {
	Result json.RawMessage
	Error  *jsonrpc2.Error
	Params publication
}

func connect(t testing.TB) *editor {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	e := &editor{TB: t, toServer: toServer, inbox: make(chan message, 100), orderly: make(chan bool, 1)}
	go func() {
		e.orderly <- Serve(t.Context(), in, out, talcheck.Options{Budget: 100_000})
		out.Close()
	}()
	go func() {
		defer close(e.inbox)
		for r := bufio.NewReader(fromServer); ; {
			var m message
			if (jsonrpc2.VSCodeObjectCodec{}).ReadObject(r, &m) != nil {
				return
			}
			e.inbox <- m
		}
	}()
	t.Cleanup(func() { toServer.Close() })
	return e
}

func start(t testing.TB) *editor {
	e := connect(t)
	if result := ask[struct{ Capabilities object }](e, "initialize", object{}); result.Capabilities["hoverProvider"] != true {
		t.Fatal(result)
	}
	e.notify("initialized", object{})
	return e
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (e *editor) send(m object) {
	m["jsonrpc"] = "2.0"
	if err := (jsonrpc2.VSCodeObjectCodec{}).WriteObject(e.toServer, m); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) notify(method string, params object) {
	e.send(object{"method": method, "params": params})
}

func (e *editor) request(method string, params object) message {
	params["textDocument"] = object{"uri": uri}
	e.send(object{"id": 1, "method": method, "params": params})
	return <-e.inbox
}

func ask[R any](e *editor, method string, params object) (result R) {
	e.Helper()
	m := e.request(method, params)
	if m.Error != nil || json.Unmarshal(m.Result, &result) != nil {
		e.Fatalf("%s: %v, %s", method, m.Error, m.Result)
	}
	return result
}

// write opens or changes the document.
func (e *editor) write(text string) {
	if e.version > 0 {
		e.change(change{Text: text})
		return
	}
	e.version++
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "version": 1, "text": text}})
}

func (e *editor) change(changes ...change) {
	e.version++
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": uri, "version": e.version}, "contentChanges": changes})
}

func (e *editor) edit(text string) []diagnostic {
	e.Helper()
	e.write(text)
	return e.published()
}

func (e *editor) published() []diagnostic {
	e.Helper()
	p := (<-e.inbox).Params
	if p.Version != e.version || p.URI != uri || p.Diagnostics == nil {
		e.Fatalf("version %d got %+v", e.version, p)
	}
	return p.Diagnostics
}

func on(line, from, to int) span { return span{position{line, from}, position{line, to}} }

func example(t testing.TB, name string) string {
	data, err := os.ReadFile("../../examples/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestDiagnostics(t *testing.T) {
	e := start(t)
	got := e.edit("machine minikam\r\nmain:\r\n letRgnInf\r\n push\r\n endRgnInf\r\n pop\r\n alloc 1 ; late\r\n halt\r\n")
	if len(got) != 1 || got[0].Range != on(6, 1, 8) || got[0].Code != "E206" || got[0].Severity != 1 ||
		!strings.Contains(got[0].Message, "\nneeded: region(r)") || len(got[0].Related) != 1 || got[0].Related[0].Location != (location{uri, on(4, 1, 10)}) {
		t.Errorf("got %+v", got)
	}
	// 𝑥 is one character, two UTF-16 units and four bytes.
	if got := e.edit("machine minikam\nf: ∀𝑥:N. { 𝑥[itn] }\n halt\n"); len(got) != 1 || got[0].Range != on(1, 15, 18) {
		t.Errorf("got %+v", got)
	}
	if got := e.edit("machine minikam\nf: { false }\n halt\n"); len(got) != 1 || got[0].Severity != 2 {
		t.Errorf("got %+v", got)
	}
	e.notify("textDocument/didClose", object{"textDocument": object{"uri": uri}})
	if p := (<-e.inbox).Params; p.URI != uri || len(p.Diagnostics) != 0 {
		t.Errorf("closing gave %+v", p)
	}
}

func TestOnlyTheLatestVersionIsPublishedLast(t *testing.T) {
	e := start(t)
	for range 5 {
		e.write("machine minikam\nmain:\n" + strings.Repeat(" push\n", 50_000))
	}
	e.write("machine minikam\n")
	for m := <-e.inbox; m.Params.Version != e.version; m = <-e.inbox {
	}
	e.edit("machine x86\n") // which fails if anything older comes first
}

func TestChangesApplyInOrder(t *testing.T) {
	e := start(t)
	e.edit("machine minikam\r\nmain:\r\n    halt\r\n")
	e.change(change{new(on(1, 5, 5)), "\r\n    immed2 1"}, change{new(on(2, 9, 10)), "1"})
	if faults := e.published(); len(faults) > 0 {
		t.Error(faults)
	}
}

// Whatever the text, it gets a short verdict, and each request an answer.
func TestInputsPastRealUse(t *testing.T) {
	e := start(t)
	for _, excess := range bench.Excesses() {
		var text strings.Builder
		if err := excess.Write(&text, min(excess.Size, 100_000)); err != nil {
			t.Fatal(err)
		}
		for _, d := range e.edit(text.String()) {
			if d.Code == "" || len(d.Message) > 4096 {
				t.Errorf("%s: %.200s", excess.Name, d.Message)
			}
		}
		last := position{strings.Count(text.String(), "\n") - 1, 5}
		for method := range requests {
			m := e.request(method, object{"position": last, "range": span{End: last}})
			if m.Error != nil && !strings.HasPrefix(m.Error.Message, "cannot format") || m.Error != nil && len(m.Error.Message) > 4096 {
				t.Errorf("%s, %s: %.200s", excess.Name, method, m.Error.Message)
			}
		}
	}
}

func TestHover(t *testing.T) {
	e := start(t)
	e.edit("machine minikam\nmain:\n immed1 7\n halt\n")
	if got := ask[hover](e, "textDocument/hover", object{"position": position{2, 3}}); !strings.Contains(got.Contents.Value, "acc1[S(7)]") {
		t.Error(got)
	}
	for _, line := range []int{0, -5, 99} {
		if got := ask[*hover](e, "textDocument/hover", object{"position": position{line, 0}}); got != nil {
			t.Error(got)
		}
	}
}

func TestDefinition(t *testing.T) {
	e := start(t)
	e.edit(`machine x86
data total = int(0)
def cell(𝑥:N) = 𝑥[int] * exists 𝑥:N. 𝑥[_] * total[_]
proc f forall p:N. requires { cell(p) }
.a: jmp .a
end
proc g forall p:N. requires { cell(p) }
.a: jmp .a
    jmp f with p = p
    lea rax, [rip+total]
    jmp nowhere
end
export g
`)
	for from, want := range map[position]span{
		{2, 17}: on(2, 9, 11), {2, 40}: on(2, 34, 36), {2, 49}: on(1, 5, 10),
		{3, 30}: on(2, 4, 8), {3, 35}: on(3, 14, 15), {6, 35}: on(6, 14, 15),
		{4, 9}: on(4, 0, 2), {7, 10}: on(7, 0, 2), {8, 8}: on(3, 5, 6),
		{8, 15}: on(3, 14, 15), {8, 19}: on(6, 14, 15), {9, 20}: on(1, 5, 10), {12, 7}: on(6, 5, 6),
		{10, 10}: {}, {0, 0}: {}, {99, 0}: {}, {-1, -1}: {},
	} {
		if got := ask[location](e, "textDocument/definition", object{"position": from}); got.Range != want {
			t.Errorf("from %v: got %v, want %v", from, got.Range, want)
		}
	}
}

func TestFormatting(t *testing.T) {
	e := start(t)
	for text, want := range map[string][]textEdit{
		"machine  x86\r\n; é": {{span{End: position{1, 3}}, "machine x86\r\n; é\r\n"}},
		"machine x86\n":       {},
	} {
		e.edit(text)
		if diff := cmp.Diff(want, ask[[]textEdit](e, "textDocument/formatting", object{})); diff != "" {
			t.Error(diff)
		}
	}
	e.edit("machine z80")
	if m := e.request("textDocument/formatting", object{}); m.Error == nil || !strings.Contains(m.Error.Message, "unknown machine") {
		t.Errorf("got %+v", m)
	}
}

func TestFixesRepairTheProgram(t *testing.T) {
	e := start(t)
	for _, text := range []string{
		"machine x68\n",
		"machine minikam\nmain:\n immed1 1\n hatl\n",
		"machine minikam\nmain:\n jmp mian\n",
		"machine minikam\nimport lsts\n",
		"machine minikam\nf: ∀𝑥:N. { 𝑥[itn] }\n immed1 1\n halt\n",
		"machine x86\nproc f\n mov rxa, 1\n ret\nend\n",
		"machine x86\nproc f\n push rax\n push rax\n ret\nend\n",
	} {
		faults := e.edit(text)
		if len(faults) != 1 {
			t.Fatalf("%q has the faults %+v", text, faults)
		}
		if far := ask[[]codeAction](e, "textDocument/codeAction", object{"range": on(50, 0, 0)}); len(far) != 0 {
			t.Errorf("another line has %+v", far)
		}
		actions := ask[[]codeAction](e, "textDocument/codeAction", object{"range": faults[0].Range})
		if len(actions) != 1 {
			t.Errorf("%+v has the fixes %+v", faults, actions)
			continue
		}
		d, edit := newDocument(t.Context(), uri, text, talcheck.Options{}), actions[0].Edit.Changes[uri][0]
		fixed := text[:d.pos(edit.Range.Start)-1] + edit.NewText + text[d.pos(edit.Range.End)-1:]
		if left := e.edit(fixed); len(left) != 0 {
			t.Errorf("%q still has %+v", fixed, left)
		}
	}
}

func TestMalformedMessages(t *testing.T) {
	e := start(t)
	for input, want := range map[string]int64{
		frame(`{"id":`): jsonrpc2.CodeParseError,
		frame(`null`):   jsonrpc2.CodeInvalidRequest, frame(`[]`): jsonrpc2.CodeInvalidRequest, frame(`7`): jsonrpc2.CodeInvalidRequest,
		frame(`{"id":1,"result":2}`):       jsonrpc2.CodeInvalidRequest,
		frame(`{"id":{},"method":"a"}`):    jsonrpc2.CodeInvalidRequest,
		frame(`{"id":1,"method":"dance"}`): jsonrpc2.CodeMethodNotFound,
		"noise\r\nContent-Length: -1\r\n\r\n" + strings.Repeat("x", 10_000) + "\n" + frame(`{"id":1,"method":"textDocument/hover"}`):                       jsonrpc2.CodeInvalidParams,
		frame(`{"method":"textDocument/didOpen","params":[]}`) + frame(`{"id":1,"method":"textDocument/hover","params":{"textDocument":{"uri":"other"}}}`): jsonrpc2.CodeInvalidParams,
	} {
		if _, err := io.WriteString(e.toServer, input); err != nil {
			t.Fatal(err)
		}
		if m := <-e.inbox; m.Error == nil || m.Error.Code != want {
			t.Errorf("%.80q: got %+v, want error %d", input, m, want)
		}
		e.edit("machine x86\n")
	}
}

func TestLifeCycle(t *testing.T) {
	e := connect(t)
	if m := e.request("shutdown", object{}); m.Error == nil || m.Error.Code != codeNotInitialized {
		t.Errorf("got %+v", m)
	}
	if e.notify("exit", nil); <-e.orderly {
		t.Error("an exit without a shutdown is orderly")
	}
	e = start(t)
	ask[any](e, "shutdown", object{})
	if m := e.request("textDocument/hover", object{}); m.Error == nil || m.Error.Code != jsonrpc2.CodeInvalidRequest {
		t.Errorf("got %+v", m)
	}
	if e.notify("exit", nil); !<-e.orderly {
		t.Error("an exit after a shutdown is not orderly")
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"a","text":"machine x86"}}}`)
	f.Add(`{"id":2,"method":"textDocument/definition","params":{"position":{"line":1}}}`)
	f.Fuzz(func(t *testing.T, body string) {
		input := frame(`{"id":1,"method":"initialize"}`) + frame(body) + frame(`{"id":3,"method":"shutdown"}`)
		if !Serve(t.Context(), strings.NewReader(input), io.Discard, talcheck.Options{}) && !strings.Contains(body, "exit") {
			t.Error("the server did not reach the shutdown")
		}
	})
}

// BenchmarkEditor times an edit until its diagnostics arrive, and each request until its answer.
func BenchmarkEditor(b *testing.B) {
	for _, instructions := range []int{0, 80_000} {
		text := example(b, "exchange.tal")
		if instructions > 0 {
			var generated strings.Builder
			if _, err := bench.Write(&generated, io.Discard, bench.Options{Instructions: instructions}); err != nil {
				b.Fatal(err)
			}
			text = generated.String()
		}
		e, lines := start(b), strings.Count(text, "\n")
		e.edit(text)
		b.Run(fmt.Sprintf("%d lines/open", lines), func(b *testing.B) {
			for b.Loop() {
				e.version = 0
				e.edit(text)
			}
		})
		b.Run(fmt.Sprintf("%d lines/edit", lines), func(b *testing.B) {
			for b.Loop() {
				e.change(change{&span{}, " "})
				e.published()
			}
		})
		at := position{strings.Count(text[:strings.LastIndex(text, " call ")], "\n"), 10}
		for _, request := range []string{"hover", "definition", "formatting"} {
			b.Run(fmt.Sprintf("%d lines/%s", lines, request), func(b *testing.B) {
				for b.Loop() {
					ask[json.RawMessage](e, "textDocument/"+request, object{"position": at})
				}
			})
		}
	}
}
