# Loads a trial's registers, runs its prelude and its form, and saves the result.
# processor_test.go defines JUMPED, and appends the preludes and the forms.
.intel_syntax noprefix
.section .note.GNU-stack, "", @progbits
.lcomm driver_stack, 8
.set PRELUDE, 128
.set FORM, 136
.set FLAGS, 144
.set ENDING, 152

.macro each_register action
	.set .Loffset, 0
	.irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	\action \r
	.set .Loffset, .Loffset + 8
	.endr
.endm
.macro load r
	mov \r, [rip + trial + .Loffset]
.endm
.macro save r
	mov [rip + trial + .Loffset], \r
.endm

.text
.globl enter
enter:
	.irp r, rbx, rbp, r12, r13, r14, r15
	push \r
	.endr
	mov [rip + driver_stack], rsp
	each_register load
	jmp [rip + trial + PRELUDE]
after_prelude:
	jmp [rip + trial + FORM]
L:
	mov qword ptr [rip + trial + ENDING], JUMPED
after_form:
	each_register save
	mov rsp, [rip + driver_stack]
	pushfq
	pop [rip + trial + FLAGS]
	.irp r, r15, r14, r13, r12, rbp, rbx
	pop \r
	.endr
	ret
