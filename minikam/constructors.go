package minikam

import (
	"fmt"

	"github.com/talcheck/tal/semantics/machine"
)

// The constructors are named after their mnemonics, and serve package build.

func Immed1(n int64) machine.Draft                { return draft("immed1", machine.Immediate, n, nil) }
func Immed2(n int64) machine.Draft                { return draft("immed2", machine.Immediate, n, nil) }
func Immed1Label(l *machine.Symbol) machine.Draft { return draft("immed1", machine.Label, 0, l) }
func Immed2Label(l *machine.Symbol) machine.Draft { return draft("immed2", machine.Label, 0, l) }
func Swap() machine.Draft                         { return plain("swap") }

func Add() machine.Draft  { return plain("add") }
func Sub() machine.Draft  { return plain("sub") }
func Mul() machine.Draft  { return plain("mul") }
func Lt() machine.Draft   { return plain("lt") }
func Eq() machine.Draft   { return plain("eq") }
func Div() machine.Draft  { return plain("div") }
func Mod() machine.Draft  { return plain("mod") }
func Same() machine.Draft { return plain("same") }

func Push() machine.Draft             { return plain("push") }
func Pop() machine.Draft              { return plain("pop") }
func SelectStack(i int) machine.Draft { return counted("selectStack", i) }
func StoreStack(i int) machine.Draft  { return counted("storeStack", i) }
func StackAddr(i int) machine.Draft   { return counted("stackAddr", i) }
func Select(i int) machine.Draft      { return counted("select", i) }
func Store(i int) machine.Draft       { return counted("store", i) }

func LetRgnInf() machine.Draft  { return plain("letRgnInf") }
func EndRgnInf() machine.Draft  { return plain("endRgnInf") }
func Alloc(i int) machine.Draft { return counted("alloc", i) }

func Jmp(l *machine.Symbol) machine.Draft  { return draft("jmp", machine.Label, 0, l) }
func JmpAcc1() machine.Draft               { return draft("jmp", machine.InRegister, 0, nil) }
func Bz(l *machine.Symbol) machine.Draft   { return draft("bz", machine.Label, 0, l) }
func Call(l *machine.Symbol) machine.Draft { return draft("call", machine.Label, 0, l) }
func CallAcc1() machine.Draft              { return draft("call", machine.InRegister, 0, nil) }
func Ret() machine.Draft                   { return plain("ret") }
func Halt() machine.Draft                  { return plain("halt") }
func Abort() machine.Draft                 { return plain("abort") }

func plain(mnemonic string) machine.Draft { return draft(mnemonic, machine.NoOperand, 0, nil) }

func counted(mnemonic string, i int) machine.Draft {
	if i < 0 {
		return machine.Draft{Err: fmt.Errorf("%s takes %s", mnemonic, operandForms[count].description)}
	}
	return draft(mnemonic, machine.Immediate, int64(i), nil)
}

func draft(mnemonic string, kind machine.OperandKind, n int64, target *machine.Symbol) machine.Draft {
	return machine.Draft{Set: Set, Target: target, Instruction: machine.Instruction{
		Opcode: opcodeOf(mnemonic), Immediate: n, Base: machine.NoRegister, Index: machine.NoRegister,
		Operands: [3]machine.Operand{{Kind: kind, Register: Acc1, Width: word}},
	}}
}
