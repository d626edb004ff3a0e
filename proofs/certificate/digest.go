package certificate

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/talcheck/tal/formulae"
	"github.com/talcheck/tal/semantics/machine"
)

// Digest identifies a program as it was parsed, so comments, spacing and the
// encoding of its text do not matter. It tells a user that a certificate is for
// another program; safety does not rest on it.
func Digest(p *machine.Program) [sha256.Size]byte {
	var text outline
	text.name(p.Set.Dialect.Name, len(p.Defs), len(p.Lemmas), len(p.Hints), len(p.Blocks), p.Main)
	for _, def := range p.Defs {
		text.name(def.Name)
		text.formula(formulae.Forall(def.Params, def.Body))
	}
	for _, lemma := range p.Lemmas {
		text.name(lemma.Name)
		text.formula(formulae.Forall(lemma.Sequent.Vars, formulae.Wand(lemma.Sequent.Left, lemma.Sequent.Right)))
	}
	for _, hint := range p.Hints {
		text.name("", int(hint.Kind), len(hint.Witnesses))
		text.formula(hint.Formula)
		for _, w := range hint.Witnesses {
			text.name(w.Var.Name)
			text.term(w.Arg.Term)
			text.formula(w.Arg.Formula)
		}
	}
	hash, annotations := sha256.New(), map[*formulae.Formula][sha256.Size]byte{}
	for i := range p.Blocks {
		b := &p.Blocks[i]
		hash.Write(text)
		annotation, known := annotations[b.Type]
		if !known {
			text = text[:0]
			text.formula(b.Type)
			annotation = sha256.Sum256(text)
			annotations[b.Type] = annotation
		}
		text = append(text[:0], annotation[:]...)
		text.name(b.Name, bit(b.Proc), bit(b.RunsOn), len(b.Code), int(b.Linkage))
		text.data(b.Data)
		for j := range b.Code {
			text.instruction(&b.Code[j])
		}
	}
	hash.Write(text)
	return [sha256.Size]byte(hash.Sum(nil))
}

// An outline is what a digest is taken of.
type outline []byte

func (o *outline) name(name string, numbers ...int) {
	*o = append(append(*o, name...), 0)
	for _, n := range numbers {
		*o = binary.AppendVarint(*o, int64(n))
	}
}

func (o *outline) data(data *machine.Data) {
	if data == nil {
		return
	}
	o.name("data", bit(data.Constant), len(data.Pieces))
	for _, p := range data.Pieces {
		o.formula(p.Cell)
		o.name("", int(p.Count), len(p.Values))
		for _, value := range p.Values {
			*o = binary.AppendVarint(*o, value)
		}
	}
}

func (o *outline) instruction(in *machine.Instruction) {
	text := binary.AppendVarint(binary.AppendVarint(*o, in.Immediate), int64(in.Displacement))
	text = append(text, byte(in.Opcode), in.Condition, byte(in.Base), byte(in.Index), in.Scale)
	for _, operand := range in.Operands {
		text = append(text, byte(operand.Kind), byte(operand.Register), byte(operand.Width))
	}
	*o = text
}

func (o *outline) formula(f *formulae.Formula) {
	if f == nil {
		o.name("none")
		return
	}
	o.name("", int(f.Op), int(f.Width), bit(f.Signed), len(f.Vars), len(f.Parts))
	if f.Def != nil {
		o.name(f.Def.Name)
	}
	for _, v := range f.Vars {
		o.name(v.Name, int(v.Kind))
	}
	o.term(f.Term)
	for _, part := range f.Parts {
		o.formula(part)
	}
}

func (o *outline) term(t formulae.Term) {
	*o = append(binary.AppendVarint(*o, t.Offset), byte(len(t.Sum())), byte(bit(t.Head() != nil)))
	for _, m := range t.Sum() {
		*o = binary.AppendVarint(*o, m.Factor)
		o.name(m.Var.Name)
	}
	if head := t.Head(); head != nil {
		if o.name(head.Name, bit(t.Base.Parent != nil)); t.Base.Parent != nil {
			o.term(t.Parent())
		}
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
