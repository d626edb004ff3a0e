package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/talcheck/tal/formulae/syntax"
)

// The columns between which comments after code are aligned. The least is past
// any indentation, so that a comment's place tells which kind it is.
const (
	minCommentColumn = maxIndent + step
	maxCommentColumn = 60
)

// A printer collects the lines of the result.
type printer struct {
	text     string
	spelling Spelling
	passed   int // how much of the text has been taken

	lines []line // the last is the current one
	code  []byte // of lines
}

type line struct {
	indent     int
	start, end int // in the printer's code; the current line reaches to the end of that
	comment    string
	margin     int // the space that the author put before a comment, with 8 for a tab
}

func (l *line) hasCode() bool { return l.end > l.start }
func (l *line) blank() bool   { return !l.hasCode() && l.comment == "" }

func (p *printer) width(l *line) int { return l.indent + utf8.RuneCount(p.code[l.start:l.end]) }
func (p *printer) line() *line       { return &p.lines[len(p.lines)-1] }
func (p *printer) atLineStart() bool { return p.line().start == len(p.code) }

func (p *printer) atLineEnd() bool {
	rest := p.text[p.passed:]
	return strings.Contains(rest[:len(rest)-len(syntax.SkipSpace(rest))], "\n")
}

// write adds code that ends at an offset of the text, indented or after space.
func (p *printer) write(indent int, space, code string, end int) {
	if p.atLineStart() {
		p.line().indent, space = indent, ""
	}
	p.code, p.passed = append(append(p.code, space...), code...), end
}

// passTo takes the comments and line breaks that come before an offset.
func (p *printer) passTo(offset int) {
	gap := p.text[p.passed:offset]
	if p.passed = offset; gap == "" || gap == " " {
		return
	}
	for part := range strings.Lines(gap) {
		if comment := strings.TrimLeftFunc(part, unicode.IsSpace); comment != "" {
			margin := part[:len(part)-len(comment)]
			p.line().comment = strings.TrimRightFunc(comment, unicode.IsSpace)
			p.line().margin = len(margin) + 7*strings.Count(margin, "\t")
		}
		if strings.HasSuffix(part, "\n") {
			p.endLine()
		}
	}
}

// endLine starts a new line, unless the current one is blank and starts the file or follows another.
func (p *printer) endLine() {
	p.line().end = len(p.code)
	if n := len(p.lines); !p.line().blank() || n > 1 && !p.lines[n-2].blank() {
		p.lines = append(p.lines, line{start: len(p.code)})
	}
}

func (p *printer) String() string {
	p.endLine()
	lines := p.lines
	for lines[len(lines)-1].blank() {
		lines = lines[:len(lines)-1]
	}
	indentComments(lines)
	var out strings.Builder
	out.Grow(len(p.text))
	for {
		end := slices.IndexFunc(lines, func(l line) bool { return l.blank() })
		if end < 0 {
			p.writeParagraph(&out, lines)
			return out.String()
		}
		p.writeParagraph(&out, lines[:end])
		out.WriteByte('\n')
		lines = lines[end+1:]
	}
}

// indentComments indents each comment that has its own line like the code
// around it, unless it is in the first column.
func indentComments(lines []line) {
	next := 0
	for i := range slices.Backward(lines) {
		if l := &lines[i]; l.hasCode() {
			next = l.indent
		} else if l.margin > 0 {
			l.indent = next
		}
	}
	for i := 1; i < len(lines); i++ {
		if l := &lines[i]; !l.hasCode() && l.margin > 0 && l.indent == 0 {
			l.indent = lines[i-1].indent
		}
	}
}

// writeParagraph writes lines whose comments after code share a column.
func (p *printer) writeParagraph(out *strings.Builder, lines []line) {
	const gap = 2
	column := minCommentColumn
	for _, l := range lines {
		if l.hasCode() && l.comment != "" && p.width(&l)+gap <= maxCommentColumn {
			column = max(column, p.width(&l)+gap)
		}
	}
	beside := false // the line has a comment after code, or goes on with one
	for _, l := range lines {
		if beside = l.comment != "" && (l.hasCode() || beside && l.margin > maxIndent); beside && !l.hasCode() {
			l.indent = 0
		}
		out.WriteString(strings.Repeat(" ", l.indent))
		out.Write(p.code[l.start:l.end])
		if beside {
			out.WriteString(strings.Repeat(" ", max(column-p.width(&l), gap)))
		}
		out.WriteString(l.comment)
		out.WriteByte('\n')
	}
}
