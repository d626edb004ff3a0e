package diag

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/talcheck/tal/formulae"
)

// A Source is a named text, in which a Pos is one more than a byte offset.
type Source struct {
	Name, Text string

	index      sync.Once
	lineStarts []int32
}

// NewSource returns the text of a file. It keeps data, which must not change.
func NewSource(name string, data []byte) *Source {
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // only then can there be a byte order mark
		// These decoders replace what is malformed, and never fail.
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	text := unsafe.String(unsafe.SliceData(data), len(data))
	// Editors break the line at a lone carriage return, so a comment ends there.
	if returns := bytes.Count(data, []byte("\r")); returns > 0 && returns != strings.Count(text, "\r\n") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	return &Source{Name: name, Text: text}
}

// MaxSize is the largest text that is read, in bytes.
const MaxSize = 512 << 20

// NotText returns the error for a file that no reader takes, because it is
// binary or too large, and nil for any other.
func (s *Source) NotText() []Diagnostic {
	switch {
	case len(s.Text) > MaxSize:
		return []Diagnostic{{Code: TooLarge, Message: "the file is larger than 512 MiB"}}
	case strings.Contains(s.Text, "\x00"):
		return []Diagnostic{{Code: NotText, Message: "the file is not text in UTF-8, or in UTF-16 with a byte order mark"}}
	}
	return nil
}

// Position returns the line and column of pos, from 1. A column is a character.
func (s *Source) Position(pos formulae.Pos) (line, column int) {
	line, before, _ := s.split(pos)
	return line, utf8.RuneCountInString(before) + 1
}

// Line returns the number of the line that holds pos, from 1.
func (s *Source) Line(pos formulae.Pos) int {
	s.index.Do(func() {
		start := 0
		for line := range strings.SplitAfterSeq(s.Text, "\n") {
			s.lineStarts = append(s.lineStarts, int32(start))
			start += len(line)
		}
	})
	line, _ := slices.BinarySearch(s.lineStarts, int32(s.offset(pos))+1)
	return line
}

// split returns the number of the line that holds pos, and its text on each side.
func (s *Source) split(pos formulae.Pos) (line int, before, after string) {
	line, offset := s.Line(pos), s.offset(pos)
	after, _, _ = strings.Cut(s.Text[offset:], "\n")
	return line, s.Text[s.lineStarts[line-1]:offset], strings.TrimSuffix(after, "\r")
}

func (s *Source) offset(pos formulae.Pos) int { return min(max(int(pos)-1, 0), len(s.Text)) }
