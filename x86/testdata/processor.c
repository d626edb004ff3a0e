// Runs single instructions on the processor, for processor_test.go. It reads
// trials from standard input and writes each back with the state that it left.
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// The layout is that of the Go type trial, and processor.s knows the offsets.
struct {
	uint64_t registers[16];
	uint64_t prelude, form, flags, ending;
	uint64_t memory[8];
} trial;

void enter(void);

static sigjmp_buf recovery;
static char handlerStack[1 << 16];

static void onFault(int signal) { siglongjmp(recovery, signal); }

int main(void) {
	void *arena = mmap((void *)ARENA, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (arena != (void *)ARENA) {
		fputs("cannot map the arena\n", stderr);
		return 1;
	}
	sigaltstack(&(stack_t){.ss_sp = handlerStack, .ss_size = sizeof handlerStack}, NULL);
	struct sigaction action = {.sa_handler = onFault, .sa_flags = SA_ONSTACK | SA_NODEFER};
	sigaction(SIGFPE, &action, NULL);
	sigaction(SIGILL, &action, NULL);
	sigaction(SIGSEGV, &action, NULL);

	while (fread(&trial, sizeof trial, 1, stdin) == 1) {
		memcpy(arena, trial.memory, sizeof trial.memory);
		switch (sigsetjmp(recovery, 0)) {
		case 0:
			enter();
			break;
		case SIGILL:
			trial.ending = ABORTED;
			break;
		default:
			trial.ending = FAULTED;
		}
		memcpy(trial.memory, arena, sizeof trial.memory);
		fwrite(&trial, sizeof trial, 1, stdout);
	}
	return 0;
}
