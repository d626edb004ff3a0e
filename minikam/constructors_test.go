package minikam

import (
	"testing"

	"github.com/talcheck/tal/semantics/machine"
)

func TestConstructorsMakeWhatTextDoes(t *testing.T) {
	l := &machine.Symbol{Name: "L"}
	for text, made := range map[string]machine.Draft{
		"immed1 7": Immed1(7), "immed2 -7": Immed2(-7), "immed1 L": Immed1Label(l), "immed2 L": Immed2Label(l), "swap": Swap(),
		"add": Add(), "sub": Sub(), "mul": Mul(), "lt": Lt(), "eq": Eq(), "div": Div(), "mod": Mod(), "same": Same(),
		"push": Push(), "pop": Pop(), "selectStack 1": SelectStack(1), "storeStack 2": StoreStack(2), "stackAddr 3": StackAddr(3),
		"select 4": Select(4), "store 5": Store(5), "letRgnInf": LetRgnInf(), "endRgnInf": EndRgnInf(), "alloc 6": Alloc(6),
		"jmp L": Jmp(l), "jmp acc1": JmpAcc1(), "bz L": Bz(l), "call L": Call(l), "call acc1": CallAcc1(),
		"ret": Ret(), "halt": Halt(), "abort": Abort(),
	} {
		var read machine.Instruction
		label, err := parse(text, &read)
		if err != nil || made.Err != nil || made.Instruction != read || (made.Target == l) != (label == "L") {
			t.Errorf("%s is read as %+v (%v), and made as %+v", text, read, err, made)
		}
	}
}
