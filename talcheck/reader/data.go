package reader

import (
	"errors"
	"strconv"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/formulae/syntax"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// maxData bounds a file's static data, so that code can reach all of it from rip.
const maxData = 1 << 30

var integerCells = map[string]*formulae.Formula{
	"int": formulae.Int, "char": formulae.Char, "bool": formulae.Bool,
	"u8": formulae.Narrow(1, false), "u16": formulae.Narrow(2, false), "u32": formulae.Narrow(4, false),
	"i8": formulae.Narrow(1, true), "i16": formulae.Narrow(2, true), "i32": formulae.Narrow(4, true),
}

var runs = map[string]*formulae.Formula{"junk": formulae.Junk(formulae.Number(1)), "more<": formulae.Below, "more>": formulae.Above}

// A dataReader reads one declaration, and keeps only its first fault.
type dataReader struct {
	*linker
	failed bool
}

func (r *dataReader) fail(code diag.Code, at syntax.Token, format string, args ...any) {
	if !r.failed {
		r.faults.add(code, between(int(at.Pos-1), int(at.End-1)), format, args...)
	}
	r.failed = true
}

// readData returns the data that an item declares.
func (l *linker) readData(it *item) *machine.Data {
	data := &machine.Data{Atom: formulae.NewAtom(it.name.in(l.text)), Constant: it.kind == constItem}
	r := dataReader{linker: l}
	parts, err := l.scope.Data(it.text.text(l.text))
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		if r.failed = true; e.Fault == syntax.Malformed {
			e.Message += `; static data is written like = int(1, 2) :: u8("text") :: array(10, u32) :: junk(64)`
		}
		l.faults.addSyntax(e, 0)
	}
	offset := int64(0)
	for i, written := range parts {
		p := r.piece(written)
		switch p.Offset = offset; {
		case data.Constant && (p.Guarded() || p.Cell.Op == formulae.OpJunk):
			r.fail(diag.Misplaced, written.Form, "a constant holds only integers")
		case p.Cell == formulae.Below && i > 0 || p.Cell == formulae.Above && i < len(parts)-1:
			r.fail(diag.Misplaced, written.Form, "more< comes first and more> last, since each ends in a guard page")
		case p.Cell == formulae.Below:
			p.Count = wholePages(p.Count)
			p.Offset = -p.Count
		case p.Cell == formulae.Above:
			p.Count = wholePages(offset+p.Count) - offset
		}
		if l.dataSize += p.End() - p.Offset; l.dataSize > maxData {
			r.fail(diag.TooLarge, written.Form, "a file has at most %d bytes of static data", maxData)
		}
		data.Pieces, offset = append(data.Pieces, p), p.End()
	}
	if r.failed {
		data.Pieces = []machine.Piece{{Cell: formulae.Int}}
	}
	return data
}

func wholePages(n int64) int64 { return (n + machine.PageSize - 1) &^ (machine.PageSize - 1) }

func (r *dataReader) piece(p syntax.Part) machine.Piece {
	form, arguments := p.Form.Value, p.Arguments
	if cell := integerCells[form]; cell != nil {
		values := r.values(arguments, cell)
		return machine.Piece{Cell: cell, Count: int64(len(values)), Values: values}
	}
	cell := runs[form]
	if form == "array" && len(arguments) == 2 {
		cell, arguments = integerCells[arguments[1].Value], arguments[:1]
	}
	if cell == nil || len(arguments) != 1 {
		r.fail(diag.WrongArguments, p.Form, "expected CELL(values), array(n, CELL), junk(n), more<(n) or more>(n), where CELL is int, char, bool or u8 to i32")
		return machine.Piece{Cell: formulae.Int}
	}
	return machine.Piece{Cell: cell, Count: r.number(arguments[0], 1, maxData)}
}

// values reads numbers, and strings that stand for their bytes.
func (r *dataReader) values(arguments []syntax.Token, cell *formulae.Formula) (values []int64) {
	allowed := logic.RangeOf(cell)
	for _, t := range arguments {
		if !strings.HasPrefix(t.Value, `"`) {
			values = append(values, r.number(t, allowed.Min, allowed.Max))
			continue
		}
		text, err := strconv.Unquote(t.Value)
		if err != nil {
			r.fail(diag.Syntax, t, `the string has an unknown escape; write a zero byte as \x00`)
		}
		for _, b := range []byte(text) {
			if values = append(values, int64(b)); int64(b) > allowed.Max {
				r.fail(diag.WrongArguments, t, "the string has a byte above %d", allowed.Max)
			}
		}
	}
	return values
}

func (r *dataReader) number(t syntax.Token, low, high int64) int64 {
	digits, base := strings.ToLower(t.Value), 10
	if strings.HasPrefix(strings.TrimPrefix(digits, "-"), "0x") {
		digits, base = strings.Replace(digits, "0x", "", 1), 16
	}
	n, err := strconv.ParseInt(digits, base, 64)
	if err != nil || n < low || n > high {
		r.fail(diag.WrongArguments, t, "expected an integer from %d to %d", low, high)
		return low
	}
	return n
}
