package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream carries messages. Unlike the library's own it answers a malformed
// one and reads on, so that the editor keeps its server.
type stream struct {
	jsonrpc2.ObjectStream // for writing
	in                    *bufio.Reader
	atEnd                 func() // runs before the connection learns that the input has ended
}

func newStream(in io.Reader, out io.Writer, atEnd func()) *stream {
	conn := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}
	return &stream{jsonrpc2.NewBufferedStream(conn, jsonrpc2.VSCodeObjectCodec{}), bufio.NewReader(in), atEnd}
}

func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.nextBody()
		if err != nil {
			s.atEnd()
			return err
		}
		// The server asks nothing, so all that is due is a request or a notification.
		fault := &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "this is not a request or a notification"}
		if !json.Valid(body) {
			fault = &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "this is not JSON"}
		} else if json.Unmarshal(body, new(jsonrpc2.Request)) == nil && json.Unmarshal(body, message) == nil {
			return nil
		}
		if err := s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": nil, "error": fault}); err != nil {
			return err
		}
	}
}

// nextBody passes over all that comes before a length and the end of its header.
func (s *stream) nextBody() ([]byte, error) {
	for length := uint64(0); ; {
		line, err := s.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		header := strings.ToLower(strings.TrimSpace(string(line)))
		if _, digits, ok := strings.Cut(header, "content-length:"); ok {
			if length, err = strconv.ParseUint(strings.TrimSpace(digits), 10, 31); err != nil {
				length = 0
			}
		} else if header == "" && length > 0 {
			var body bytes.Buffer // grows with what comes, whatever length is claimed
			_, err := io.CopyN(&body, s.in, int64(length))
			return body.Bytes(), err
		}
	}
}
