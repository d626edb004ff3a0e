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
	passed   int // how much of the text is in lines
	lines    []line
}

type line struct {
	indent  int
	code    []byte
	comment string
	margin  int // the space that the author put before a comment, with 8 for a tab
}

func (l *line) blank() bool { return l.code == nil && l.comment == "" }
func (l *line) width() int  { return l.indent + utf8.RuneCount(l.code) }

func (p *printer) line() *line       { return &p.lines[len(p.lines)-1] }
func (p *printer) atLineStart() bool { return p.line().code == nil }

func (p *printer) atLineEnd() bool {
	rest := p.text[p.passed:]
	return strings.Contains(rest[:len(rest)-len(syntax.SkipSpace(rest))], "\n")
}

// write adds code that ends at an offset of the text, indented or after space.
func (p *printer) write(indent int, space, code string, end int) {
	l := p.line()
	if p.atLineStart() {
		l.indent, space = indent, ""
	}
	l.code, p.passed = append(append(l.code, space...), code...), end
}

// passTo takes the comments and line breaks that come before an offset.
func (p *printer) passTo(offset int) {
	for part := range strings.Lines(p.text[p.passed:offset]) {
		if comment := strings.TrimLeftFunc(part, unicode.IsSpace); comment != "" {
			margin := part[:len(part)-len(comment)]
			p.line().comment = strings.TrimRightFunc(comment, unicode.IsSpace)
			p.line().margin = len(margin) + 7*strings.Count(margin, "\t")
		}
		if strings.HasSuffix(part, "\n") && !p.inBlankRun() {
			p.lines = append(p.lines, line{})
		}
	}
	p.passed = offset
}

// inBlankRun reports whether the current line is blank, and starts the file or follows another.
func (p *printer) inBlankRun() bool {
	n := len(p.lines)
	return p.line().blank() && (n == 1 || p.lines[n-2].blank())
}

func (p *printer) String() string {
	lines := p.lines
	for lines[len(lines)-1].blank() {
		lines = lines[:len(lines)-1]
	}
	indentComments(lines)
	var out strings.Builder
	for {
		end := slices.IndexFunc(lines, func(l line) bool { return l.blank() })
		if end < 0 {
			writeParagraph(&out, lines)
			return out.String()
		}
		writeParagraph(&out, lines[:end])
		out.WriteByte('\n')
		lines = lines[end+1:]
	}
}

// indentComments indents each comment that has its own line like the code
// around it, unless it is in the first column.
func indentComments(lines []line) {
	next := 0
	for i := range slices.Backward(lines) {
		if l := &lines[i]; l.code != nil {
			next = l.indent
		} else if l.margin > 0 {
			l.indent = next
		}
	}
	for i := 1; i < len(lines); i++ {
		if l := &lines[i]; l.code == nil && l.margin > 0 && l.indent == 0 {
			l.indent = lines[i-1].indent
		}
	}
}

// writeParagraph writes lines whose comments after code share a column.
func writeParagraph(out *strings.Builder, lines []line) {
	const gap = 2
	column := minCommentColumn
	for _, l := range lines {
		if l.code != nil && l.comment != "" && l.width()+gap <= maxCommentColumn {
			column = max(column, l.width()+gap)
		}
	}
	beside := false // the line has a comment after code, or goes on with one
	for _, l := range lines {
		if beside = l.comment != "" && (l.code != nil || beside && l.margin > maxIndent); beside && l.code == nil {
			l.indent = 0
		}
		out.WriteString(strings.Repeat(" ", l.indent))
		out.Write(l.code)
		if beside {
			out.WriteString(strings.Repeat(" ", max(column-l.width(), gap)))
		}
		out.WriteString(l.comment)
		out.WriteByte('\n')
	}
}
