package talvet

import (
	"cmp"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
	"github.com/talcheck/tal/talvet/listing"
	"github.com/talcheck/tal/x86"
)

// isOwn reports whether no other package can give a symbol a definition or a type.
func (p *assembled) isOwn(symbol listing.Symbol) bool {
	return symbol.File != "" || packageOf(symbol) == p.prefix && !p.renamed[symbol]
}

// checkData reports each GLOBL whose bytes Go may take for more than numbers. DATA could forge
// a pointer there, and NOPTR would hide one from the collector.
func (p *assembled) checkData() (reports []Report) {
	for symbol, data := range p.Data {
		name, inPackage := strings.CutPrefix(symbol.Name, p.prefix+".")
		variable := p.variable(symbol)
		switch {
		case data.File == "" || symbol.File != "": // it is another package's or the assembler's, or Go cannot name it
		case packageOf(symbol) == "" && !p.renamed[symbol]:
		case inPackage && p.isOwn(symbol) && p.Types.Scope().Lookup(name) == nil:
		case p.isOwn(symbol) && variable != nil && takesAnyBytes(p.Types, variable.Type()):
		default:
			at := listing.Position{File: data.File, Line: lineOfGlobl(data.File, symbol)}
			reports = append(reports, Report{Name: name, Position: at, Findings: []Finding{{Position: at, Code: diag.Unsupported,
				Message: "GLOBL for what Go may take to hold pointers, bools or code"}}})
		}
	}
	slices.SortFunc(reports, func(a, b Report) int {
		return cmp.Or(strings.Compare(a.Position.File, b.Position.File), a.Position.Line-b.Position.Line, strings.Compare(a.Name, b.Name))
	})
	return reports
}

// lineOfGlobl looks for a definition, of which the listing has no line. It is 1 if a macro makes it.
func lineOfGlobl(file string, symbol listing.Symbol) int {
	text, _ := os.ReadFile(file)
	name := symbol.Name[strings.LastIndexByte(symbol.Name, '.')+1:]
	if at := regexp.MustCompile(`GLOBL\s+(\S*·)?` + regexp.QuoteMeta(name) + `[+(]`).FindIndex(text); at != nil {
		return 1 + strings.Count(string(text[:at[0]]), "\n")
	}
	return 1
}

// static returns the base that stands for a symbol's address.
func (t *translation) static(symbol listing.Symbol) machine.Register {
	i := slices.Index(t.symbols, symbol)
	if i >= 0 {
		return x86.FirstStatic + machine.Register(i)
	}
	if int(x86.FirstStatic)+len(t.symbols) == math.MaxUint8 {
		t.unsupported(", in a function with so many symbols")
	}
	name := strings.TrimPrefix(symbol.Name, t.pkg.prefix+".")
	o := &object{name: name, kind: ofStatic, base: formulae.NewAtom(name), element: 1, writable: true, plain: true}
	piece := machine.Piece{Cell: byteCell}
	data, variable := t.pkg.Data[symbol], t.pkg.variable(symbol)
	if variable != nil {
		piece.Count, o.align, o.plain = sizes.Sizeof(variable.Type()), sizes.Alignof(variable.Type()), !hasPointers(variable.Type())
		o.writable = !hasSealed(t.home, variable.Type())
		for _, l := range leaves("", variable.Type(), 0) {
			o.addBools(l.typ, l.offset, formulae.Number(sizes.Sizeof(l.typ)))
		}
	}
	switch {
	case data != nil:
		piece.Count, o.writable = data.Size, o.writable && !data.ReadOnly
		for o.align = 32; o.align > max(data.Size, 1); { // as the linker has it
			o.align /= 2
		}
		if variable != nil {
			o.align = min(o.align, sizes.Alignof(variable.Type()))
		}
	case variable == nil:
		t.unsupported(", since " + name + " is no known data")
	}
	// Under another declaration, or behind a pointer in DATA, it may be read-only or hold pointers.
	o.size, o.writable = formulae.Number(piece.Count), o.writable && o.plain && t.pkg.isOwn(symbol) && !t.pkg.InData[symbol.Name]
	if t.objects = append(t.objects, o); o.writable {
		t.runs = append(t.runs, run{o, 0, o.size, true})
	}
	t.symbols = append(t.symbols, symbol)
	t.statics = append(t.statics, machine.Block{Name: "data", Type: formulae.Code(formulae.False),
		Data: &machine.Data{Atom: o.base, Constant: !o.writable, Align: o.align, Pieces: []machine.Piece{piece}}})
	return t.static(symbol)
}
