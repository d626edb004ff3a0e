package playground

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"
)

// policy lets the page and its worker load their own files and nothing else.
// index.html repeats it, for other hosts. CodeMirror needs inline styles.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; img-src 'self'; " +
	"style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'"

// Serve serves the site on the loopback interface until ctx ends. Port 0 is any
// free one. It calls ready with the page's address.
func Serve(ctx context.Context, port uint16, ready func(url string)) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return err
	}
	site := http.FileServerFS(Site())
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		site.ServeHTTP(w, r)
	})}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	ready("http://" + listener.Addr().String() + "/")
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
