/* Tables and text take less than half the space in the file, and are expanded at the start. Code is
 * not packed, and no page is ever both writable and executable. */
#include <sys/mman.h>

#include "static/expand.h"

/* From layout.ld. */
extern const uint8_t un_packed_data[];
extern uint8_t un_constants_start[], un_constants_end[];

/* The linker's --wrap puts ours between the entry point and the C library's start-up. */
typedef int start_function(void *main, int argc, char **argv, void *init, void *fini, void *unused);
start_function start_libc __asm__("__real___libc_start_main");
start_function un_start __asm__("__wrap___libc_start_main");

int un_start(void *main, int argc, char **argv, void *init, void *fini, void *unused)
{
    un_expand(un_constants_start, un_packed_data);
    return start_libc(main, argc, argv, init, fini, unused);
}

__attribute__((constructor)) static void protect_constants(void)
{
    mprotect(un_constants_start, (uintptr_t)un_constants_end - (uintptr_t)un_constants_start,
             PROT_READ);
}
