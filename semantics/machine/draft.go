package machine

// A Symbol is a label of a program that is being built. Its identity is its address.
type Symbol struct{ Name string }

// A Draft is what an instruction set's constructors return: an instruction
// whose label is not yet resolved, or the reason why there is none. The
// constructors validate it, so its fields are not to be changed.
type Draft struct {
	Set         *InstructionSet
	Instruction Instruction
	Target      *Symbol // if the instruction has a label
	Err         error
}
