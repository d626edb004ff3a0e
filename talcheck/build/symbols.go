package build

import (
	"slices"
	"strings"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/logic"
	"github.com/talcheck/tal/semantics/machine"
	"github.com/talcheck/tal/talcheck/diag"
)

// A symbol is a label that has no code in this program.
type symbol struct {
	label Label
	block machine.Block
	pos   formulae.Pos
}

// maxData bounds a program's static data, as it does a file's.
const maxData = 1 << 30

// Values returns cells that start with these values. A cell is int, char, bool or narrow.
func Values(cell *formulae.Formula, values ...int64) machine.Piece {
	return machine.Piece{Cell: cell, Count: int64(len(values)), Values: slices.Clone(values)}
}

// Bytes returns a u8 for each byte.
func Bytes(bytes []byte) machine.Piece {
	piece := machine.Piece{Cell: formulae.Narrow(1, false), Count: int64(len(bytes))}
	for _, b := range bytes {
		piece.Values = append(piece.Values, int64(b))
	}
	return piece
}

// Zeros returns n cells that start as 0.
func Zeros(cell *formulae.Formula, n int64) machine.Piece { return machine.Piece{Cell: cell, Count: n} }

// Data declares static memory. Formulae name it by its Atom, and main may
// require what it is Initially.
func (b *Builder) Data(l Label, pieces ...machine.Piece) *machine.Data {
	return b.data(l, false, pieces)
}

// Const declares static memory that no one owns and all may read.
func (b *Builder) Const(l Label, pieces ...machine.Piece) *machine.Data {
	return b.data(l, true, pieces)
}

func (b *Builder) data(l Label, constant bool, pieces []machine.Piece) *machine.Data {
	data := &machine.Data{Atom: formulae.NewAtom("data"), Constant: constant}
	offset := int64(0)
	for _, p := range pieces {
		if !b.isPiece(p) {
			b.fail(diag.WrongArguments, "a piece of data is from 1 to %d integer cells, with values that fit them", maxData)
			continue
		}
		p.Offset, p.Values = offset, slices.Clone(p.Values)
		data.Pieces, offset = append(data.Pieces, p), p.End()
	}
	if data.Pieces == nil {
		b.fail(diag.WrongArguments, "static data needs a piece")
		data.Pieces = []machine.Piece{Zeros(formulae.Int, 1)}
	}
	b.atoms[data.Atom] = true
	b.symbol(l, machine.Block{Data: data, Type: formulae.Code(formulae.False)})
	return data
}

func (b *Builder) isPiece(p machine.Piece) bool {
	if p.Cell == nil || p.Count < 1 || p.Count > maxData || p.Values != nil && int64(len(p.Values)) != p.Count ||
		!slices.Contains([]formulae.Op{formulae.OpInt, formulae.OpChar, formulae.OpBool, formulae.OpNarrow}, p.Cell.Op) || b.formula(p.Cell, scope{}) == nil {
		return false
	}
	allowed := logic.RangeOf(p.Cell)
	return !slices.ContainsFunc(p.Values, func(n int64) bool { return n < allowed.Min || n > allowed.Max })
}

// Foreign declares a C function by its label's name. Its signature is an assumption.
func (b *Builder) Foreign(l Label, signature Signature) { b.imported(l, signature, machine.Foreign) }

// Extern declares a proc that another checked program exports.
func (b *Builder) Extern(l Label, signature Signature) { b.imported(l, signature, machine.Imported) }

func (b *Builder) imported(l Label, signature Signature, linkage machine.Linkage) {
	block := b.procBlock(l, signature)
	block.Linkage = linkage
	b.symbol(l, block)
}

func (b *Builder) symbol(l Label, block machine.Block) {
	if b.program.Set.Convention == nil {
		b.fail(diag.Misplaced, "%s has no static data and no imports", b.dialect.Name)
	} else if isLocal(l) || l != nil && l.Name == "main" {
		b.fail(diag.ReservedName, "%q cannot name data or an import", l.Name)
	}
	b.symbols = append(b.symbols, symbol{l, block, b.pos})
}

// Export lets other programs import a proc, an annotated label or data. A
// program that never calls it exports every proc whose name C can use.
func (b *Builder) Export(l Label) {
	b.exports = append(b.exports, use{label: l, pos: b.pos, owner: b.owner})
}

// linkSymbols adds the blocks without code after all the others, and marks the exports.
func (b *Builder) linkSymbols() {
	size := int64(0)
	for _, s := range b.symbols {
		b.pos = s.pos
		b.declare(s.label, s.block)
		if data := s.block.Data; data != nil {
			if size += data.Pieces[len(data.Pieces)-1].End(); size > maxData {
				b.fail(diag.TooLarge, "a program has at most %d bytes of static data", maxData)
			}
		}
	}
	for _, u := range b.exports {
		if i, ok := b.resolve(u); ok {
			if block := &b.program.Blocks[i]; block.Type != nil && block.Defined() {
				block.Linkage = machine.Exported
			} else {
				b.fail(diag.Misplaced, "a program exports only its own procs, annotated labels and data")
			}
		}
	}
}

// export checks that what others know has kept its name, and adds the default exports.
func (b *Builder) export() {
	for l, at := range b.placed {
		if block := &b.program.Blocks[at.block]; block.Linkage != machine.Private && (block.Name != l.Name || !machine.IsSymbol(l.Name)) {
			b.pos = block.Pos
			b.fail(diag.ReservedName, "%q is known to other files, so it must be unique, no register, and made of ASCII letters, digits and _", l.Name)
		}
	}
	slices.SortFunc(b.faults, func(d, e diag.Diagnostic) int { return strings.Compare(d.Message, e.Message) })
	for i := range b.program.Blocks {
		if block := &b.program.Blocks[i]; b.exports == nil && block.Proc && block.Defined() && machine.IsSymbol(block.Name) {
			block.Linkage = machine.Exported
		}
	}
}
