# Turns the two faults that checked code can raise into a message and a status.
# Any other still kills the program.
# The handler has a stack of its own. Numbers are those of Linux on x86-64.
.section .init_array, "aw"
.balign 8
	.quad tal.install
.section .data.rel.ro, "aw"
.balign 8
tal.handler_stack:                  # a stack_t
	.quad tal.handler_space, 0, 65536
tal.action:                         # SA_RESETHAND | SA_ONSTACK | SA_RESTORER | SA_SIGINFO
	.quad tal.handle, 0x8c000004, tal.restore, 0
.lcomm tal.handler_space, 65536
.lcomm tal.first_stack, 16          # its top, and how far down it and its guard reach
.section .rodata
tal.abort_text:
	.ascii "stopped safely: the program reached ud2\n"
tal.guard_text:
	.ascii "stopped safely: out of stack or heap, at a guard page\n"
tal.text_end:
.text
tal.install:
	mov $3, %edi                    # RLIMIT_STACK
	lea tal.first_stack(%rip), %rsi
	mov $97, %eax                   # getrlimit
	syscall
	mov $1<<40, %rax                # in place of no limit
	cmp (%rsi), %rax
	cmova (%rsi), %rax
	add $tal.guard_size, %rax
	mov %rsp, (%rsi)
	mov %rax, 8(%rsi)
	lea tal.handler_stack(%rip), %rdi
	xor %esi, %esi
	mov $131, %eax                  # sigaltstack
	syscall
	mov $4, %edi                    # SIGILL
	call tal.catch
	mov $11, %edi                   # SIGSEGV
tal.catch:
	lea tal.action(%rip), %rsi
	xor %edx, %edx
	mov $8, %r10d
	mov $13, %eax                   # rt_sigaction
	syscall
	ret
tal.handle:                         # signal, siginfo, ucontext
	cmp $4, %edi
	je tal.illegal
	mov 16(%rsi), %rax              # the address that faulted
	mov tal.first_stack(%rip), %rcx
	sub %rax, %rcx
	cmp tal.first_stack+8(%rip), %rcx
	jb tal.at_guard
	lea tal.guards(%rip), %rdx
tal.next_guard:
	cmpq $0, (%rdx)
	je tal.unexplained
	mov %rax, %rcx
	sub (%rdx), %rcx
	add $8, %rdx
	cmp $tal.guard_size, %rcx
	jae tal.next_guard
	jmp tal.at_guard
tal.unexplained:                    # the fault recurs, with no handler
	ret
tal.illegal:
	lea tal.start(%rip), %rax
	mov 168(%rdx), %rcx             # the rip that faulted
	sub %rax, %rcx
	cmp $tal.end-tal.start, %rcx
	jae tal.unexplained
	cmpw $0x0b0f, (%rax,%rcx)       # ud2
	jne tal.unexplained
	lea tal.abort_text(%rip), %rsi
	mov $tal.guard_text-tal.abort_text, %edx
	mov $tal.aborted, %ebx
	jmp tal.stop
tal.at_guard:
	lea tal.guard_text(%rip), %rsi
	mov $tal.text_end-tal.guard_text, %edx
	mov $tal.guard_page, %ebx
tal.stop:
	mov $2, %edi
	mov $1, %eax                    # write
	syscall
	mov %ebx, %edi
	mov $231, %eax                  # exit_group
	syscall
tal.restore:
	mov $15, %eax                   # rt_sigreturn
	syscall
