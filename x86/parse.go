package x86

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/talcheck/tal/semantics/machine"
)

// A parser reads one instruction. After an error it runs on to the end, and
// only the first error counts.
type parser struct {
	text string
	at   int
	in   machine.Instruction
	err  *machine.SyntaxError

	starts      [3]int // where each operand starts
	highByte    bool   // some operand is ah, bh, ch or dh
	label       string
	labelSyntax labelSyntax
}

type labelSyntax uint8

const (
	labelBare     labelSyntax = iota // L
	labelOffset                      // offset L
	labelRelative                    // [rip+L]
)

func parse(text string, in *machine.Instruction) (string, *machine.SyntaxError) {
	label, err := parsePlain(text, in)
	if strings.ContainsFunc(label, isOddSpace) || err != nil && strings.ContainsFunc(text, isOddSpace) {
		return parsePlain(plainSpaces(text), in)
	}
	return label, err
}

// isOddSpace finds spaces such as the no-break ones in text pasted from a page.
// Where parsePlain meets one, it fails or takes it for part of a label.
func isOddSpace(r rune) bool {
	return (r < ' ' && r != '\t' || r >= utf8.RuneSelf) && unicode.IsSpace(r)
}

// plainSpaces replaces odd spaces, and keeps every offset.
func plainSpaces(text string) string {
	plain := []byte(text)
	for i, r := range text {
		if isOddSpace(r) {
			copy(plain[i:i+utf8.RuneLen(r)], "   ")
		}
	}
	return string(plain)
}

func parsePlain(text string, in *machine.Instruction) (string, *machine.SyntaxError) {
	p := parser{text: text}
	m := p.word()
	if m.class != mnemonicWord {
		return "", unknownMnemonic(text[:p.at])
	}
	p.in = machine.Instruction{
		Pos: in.Pos, Opcode: m.opcode, Condition: m.condition,
		Base: machine.NoRegister, Index: machine.NoRegister,
	}
	if p.at < len(text) && text[p.at] != ' ' && text[p.at] != '\t' {
		p.fail(p.at, "expected a space after the mnemonic")
	}
	n := 0
	for more := p.peek() != endOfText; more; more = n < len(in.Operands) && p.accept(',') {
		p.peek()
		p.starts[n] = p.at
		p.in.Operands[n] = p.operand()
		n++
	}
	if p.peek() != endOfText {
		p.fail(p.at, "unexpected %.40q after an operand", text[p.at:])
	}
	if p.err == nil {
		p.fit(n)
	}
	if p.err != nil {
		return "", p.err
	}
	*in = p.in
	return p.label, nil
}

func (p *parser) operand() machine.Operand {
	start := p.at
	if !p.atWord() {
		return p.integerOrMemory(0)
	}
	m := p.word()
	if m.class == registerWord {
		p.highByte = p.highByte || m.operand.Kind == machine.InHighByte
		return m.operand
	}
	end := p.at
	switch next := p.peek(); {
	case next == endOfText || next == ',':
	case m.class == sizeWord:
		if before := p.at; p.word().class != ptrWord {
			p.at = before
		}
		o := p.integerOrMemory(m.operand.Width)
		if o.Kind == machine.Immediate {
			p.fail(start, "only a memory operand takes a size")
		}
		return o
	case m.class == offsetWord:
		return p.labelOperand(labelOffset)
	case next == '[' && m.class == notReserved:
		if p.at++; p.word().class == ripWord && p.accept(']') {
			return p.labelled(p.text[start:end], labelRelative)
		}
		p.unknownSize(start, p.text[start:end])
	case p.atWord() && p.word().class == ptrWord:
		p.unknownSize(start, p.text[start:end])
	default:
		p.at = end
	}
	return p.labelled(p.text[start:end], labelBare)
}

// labelOperand reads the name of a label.
func (p *parser) labelOperand(syntax labelSyntax) machine.Operand {
	p.peek()
	start := p.at
	if !p.atWord() || p.word().class == registerWord {
		p.fail(start, "expected a label")
	}
	return p.labelled(p.text[start:p.at], syntax)
}

func (p *parser) labelled(name string, syntax labelSyntax) machine.Operand {
	p.label, p.labelSyntax = name, syntax
	return machine.Operand{Kind: machine.Label, Width: machine.Word}
}

const endOfText = -1

// peek skips spaces and returns the next byte, or endOfText.
func (p *parser) peek() int {
	for ; p.at < len(p.text); p.at++ {
		if b := p.text[p.at]; b != ' ' && b != '\t' {
			return int(b)
		}
	}
	return endOfText
}

// accept reads b if it comes next.
func (p *parser) accept(b byte) bool {
	if p.peek() != int(b) {
		return false
	}
	p.at++
	return true
}

// atWord reports whether a word starts just here.
func (p *parser) atWord() bool {
	if p.at == len(p.text) {
		return false
	}
	b := p.text[p.at]
	return wordBytes[b] != 0 && !isDigit(b) && b != '\''
}

// word reads a word, which may be empty, and returns its meaning.
func (p *parser) word() *meaning {
	k, end := scanWord(p.text, p.at)
	p.at = end
	return reserved.lookup(k)
}

func (p *parser) fail(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = &machine.SyntaxError{Offset: offset, Message: fmt.Sprintf(format, args...)}
	}
}

// suggestRegisters notes, if the error is at offset, that the word there may be
// a misspelt register.
func (p *parser) suggestRegisters(offset int, word string) {
	if p.err.Offset == offset && p.err.Word == "" {
		p.err.Word = word
		for name := range registerOperands() {
			p.err.Candidates = append(p.err.Candidates, name)
		}
	}
}

func (p *parser) unknownSize(offset int, word string) {
	if p.err == nil {
		p.fail(offset, "unknown size %.40q", word)
		p.err.Word, p.err.Candidates = word, []string{"byte", "word", "dword", "qword"}
	}
}

func unknownMnemonic(word string) *machine.SyntaxError {
	if word == "" {
		return &machine.SyntaxError{Message: "expected an instruction"}
	}
	err := &machine.SyntaxError{Message: fmt.Sprintf("unknown instruction %.40q", word), UnknownMnemonic: true, Word: word}
	for name := range mnemonics() {
		err.Candidates = append(err.Candidates, name)
	}
	return err
}
