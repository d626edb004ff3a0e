// Package lsp is a language server for typed assembly language.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/talcheck/tal/talcheck"
)

// maxJobs bounds the checks and requests under way. A cancelled check may go on
// to the end of its block, so there is room for a few beside the latest.
const maxJobs = 4

// A server takes messages in order, and does the work for each in the background.
type server struct {
	options talcheck.Options
	jobs    chan struct{}
	pending sync.WaitGroup // what is owed is sent before a shutdown, or the end of the input

	// Only Handle uses these.
	initialized bool
	buffers     map[string]buffer
	documents   map[string]*document

	publishing sync.Mutex // so that nothing is published for a version that has been replaced
	shutDown   atomic.Bool
}

// Serve talks to one editor until it leaves, and reports whether it first asked for a shutdown.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options talcheck.Options) (orderly bool) {
	s := &server{options: options, jobs: make(chan struct{}, maxJobs), buffers: map[string]buffer{}, documents: map[string]*document{}}
	<-jsonrpc2.NewConn(ctx, newStream(in, out, s.pending.Wait), s).DisconnectNotify()
	return s.shutDown.Load()
}

var requests = map[string]func(*document, params) (any, error){
	"textDocument/hover":      (*document).hover,
	"textDocument/definition": (*document).definition,
	"textDocument/formatting": (*document).formatting,
	"textDocument/codeAction": (*document).codeActions,
}

// Handle takes one message. A failed write means that the editor has gone, which the next read shows.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) {
	reply := func(result any, err error) {
		fault, isFault := errors.AsType[*jsonrpc2.Error](err)
		switch {
		case r.Notif:
		case err == nil:
			_ = conn.Reply(ctx, r.ID, result)
		case isFault:
			_ = conn.ReplyWithError(ctx, r.ID, fault)
		default:
			_ = conn.ReplyWithError(ctx, r.ID, failure(codeRequestFailed, err.Error()))
		}
	}
	var p params
	valid := r.Params != nil && json.Unmarshal(*r.Params, &p) == nil && p.TextDocument.URI != ""
	answer, d := requests[r.Method], s.documents[p.TextDocument.URI]

	switch {
	case r.Method == "exit":
		_ = conn.Close()
	case s.shutDown.Load():
		reply(nil, failure(jsonrpc2.CodeInvalidRequest, "the server has been shut down"))
	case r.Method == "initialize":
		s.initialized = true
		reply(json.RawMessage(initializeResult), nil)
	case !s.initialized:
		reply(nil, failure(codeNotInitialized, `"initialize" comes first`))
	case r.Method == "shutdown":
		s.pending.Wait()
		s.shutDown.Store(true)
		reply(nil, nil)
	case r.Notif:
		if valid {
			s.synchronize(ctx, conn, r.Method, p)
		}
	case answer == nil:
		reply(nil, failure(jsonrpc2.CodeMethodNotFound, "the server has no such method"))
	case !valid || d == nil:
		reply(nil, failure(jsonrpc2.CodeInvalidParams, "the parameters are malformed, or the document is not open"))
	default:
		s.pending.Go(func() { reply(s.work(d, func() (any, error) { return answer(d, p) })) })
	}
}

func failure(code int64, message string) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: message}
}

// synchronize follows the opening, changing and closing of a document.
func (s *server) synchronize(ctx context.Context, conn *jsonrpc2.Conn, method string, p params) {
	uri := p.TextDocument.URI
	old := s.documents[uri]
	switch {
	case method == "textDocument/didOpen":
		s.buffers[uri] = newBuffer(p.TextDocument.Text)
	case method == "textDocument/didChange" && old != nil:
		for _, c := range p.ContentChanges {
			s.buffers[uri] = s.buffers[uri].apply(c)
		}
	case method == "textDocument/didClose":
		delete(s.buffers, uri)
	default:
		return
	}
	publish := func(diagnostics []diagnostic) {
		_ = conn.Notify(ctx, "textDocument/publishDiagnostics", publication{uri, p.TextDocument.Version, diagnostics})
	}

	s.publishing.Lock()
	defer s.publishing.Unlock()
	if old != nil {
		old.cancel()
	}
	if s.buffers[uri] == nil {
		delete(s.documents, uri)
		publish([]diagnostic{})
		return
	}
	d := newDocument(ctx, uri, s.buffers[uri].String(), s.options)
	s.documents[uri] = d
	s.pending.Go(func() {
		var diagnostics []diagnostic
		if _, err := s.work(d, func() (any, error) { diagnostics = d.diagnostics(); return nil, nil }); err != nil {
			diagnostics = []diagnostic{{Severity: 1, Source: "talcheck", Message: err.Error()}} // no verdict is not a pass
		}
		s.publishing.Lock()
		defer s.publishing.Unlock()
		if d.ctx.Err() == nil {
			publish(diagnostics)
		}
	})
}

// work does a job when there is room, unless its version of the document is replaced.
func (s *server) work(d *document, job func() (any, error)) (result any, err error) {
	defer func() {
		if r := recover(); r != nil {
			result, err = nil, fmt.Errorf("this is a fault in talcheck: please report it, with this program: %v", r)
		}
		if d.ctx.Err() != nil {
			result, err = nil, failure(codeContentModified, "the document has changed")
		}
	}()
	select {
	case <-d.ctx.Done():
		return nil, nil
	case s.jobs <- struct{}{}:
		defer func() { <-s.jobs }()
		return job()
	}
}
