/* The LM3S6965 has no random number generator. This reads the host's through semihosting, which
 * only an emulator or a debugger provides. A product needs a hardware source instead. */
#include <stdio.h>

#include "lm3s6965.h"

enum {
    SEMIHOSTING_OPEN = 1,
    SEMIHOSTING_READ = 6,
    SEMIHOSTING_TRAP = 0xbeab, /* bkpt 0xab */
    OPEN_TO_READ_BYTES = 1
};

/* What the processor pushes on an exception. */
typedef struct {
    int r0, r1, r2, r3, r12, lr;
    const uint16_t *pc;
} exception_frame;

static int semihost(int operation, uintptr_t first, uintptr_t second, uintptr_t third)
{
    const uintptr_t arguments[] = { first, second, third };
    register int r0 __asm__("r0") = operation;
    register const uintptr_t *r1 __asm__("r1") = arguments;

    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

/* With no host to serve it, the trap is a fault. It then becomes a failed call. */
__attribute__((used)) static void handle_fault(exception_frame *frame)
{
    if (*frame->pc != SEMIHOSTING_TRAP) {
        print_number("fault at ", (int)frame->pc);
        putchar('\n');
        stop(1);
    }
    frame->r0 = -1;
    frame->pc++;
}

__attribute__((naked)) void on_hard_fault(void)
{
    __asm__("mov r0, sp\n"
            "b handle_fault");
}

bool board_entropy(void *buffer, size_t size)
{
    static const char path[] = "/dev/urandom";
    static int file; /* a handle is never 0 */

    if (!file) {
        file = semihost(SEMIHOSTING_OPEN, (uintptr_t)path, OPEN_TO_READ_BYTES, sizeof path - 1);
    }
    /* A read gives the count of bytes that it left unfilled. */
    return file > 0 && semihost(SEMIHOSTING_READ, (uintptr_t)file, (uintptr_t)buffer, size) == 0;
}
