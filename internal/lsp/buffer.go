package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"
)

// A buffer is a file's lines with their ends, just as the editor has them. The last has no end.
type buffer []string

func newBuffer(text string) (b buffer) {
	for {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			return append(b, text)
		}
		if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		b, text = append(b, text[:end]), text[end:]
	}
}

func (b buffer) String() string { return strings.Join(b, "") }

// locate returns the line, and the byte in it, that are nearest to p.
func (b buffer) locate(p position) (line, offset int) {
	if p.Line >= len(b) {
		return len(b) - 1, len(b[len(b)-1])
	}
	line = max(p.Line, 0)
	text := strings.TrimRight(b[line], "\r\n")
	for offset, r := range text {
		if p.Character -= utf16.RuneLen(r); p.Character < 0 {
			return line, offset
		}
	}
	return line, len(text)
}

// apply makes a change, and may overwrite b.
func (b buffer) apply(c change) buffer {
	if c.Range == nil {
		return newBuffer(c.Text)
	}
	first, from := b.locate(c.Range.Start)
	last, to := b.locate(c.Range.End)
	if last < first || last == first && to < from {
		first, from, last, to = last, to, first, from
	}
	text := b[first][:from] + c.Text + b[last][to:]
	if first > 0 && strings.HasSuffix(b[first-1], "\r") { // which a line feed may now follow
		first, text = first-1, b[first-1]+text
	}
	lines := newBuffer(text)
	if last < len(b)-1 {
		lines = lines[:len(lines)-1]
	}
	return slices.Replace(b, first, last+1, lines...)
}
