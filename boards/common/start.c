/* From reset to `main` and back, with standard output on the console. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"

#define STACK_PAINT 0xa5c3a5c3U

/* From sections.ld. */
extern uint32_t stack_bottom[];
extern char data_source[], data_start[], data_size[], bss_start[], bss_size[];

int main(void);

static int put(char c, FILE *stream)
{
    (void)stream;
    if (c == '\n') {
        board_console_put('\r');
    }
    board_console_put(c);
    return 0;
}

/* NOLINTNEXTLINE(cert-fio38-c,misc-non-copyable-objects): picolibc's way to define a stream */
static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

void start(void)
{
    const uint32_t *in_use = (uint32_t *)__builtin_frame_address(0) - 32;

    for (volatile uint32_t *word = stack_bottom; word < in_use; word++) {
        *word = STACK_PAINT;
    }
    memcpy(data_start, data_source, (size_t)data_size);
    memset(bss_start, 0, (size_t)bss_size);
    board_init();
    stop(main());
}

void print_number(const char *before, int number)
{
    char digits[sizeof "-2147483648"];

    fputs(before, stdout);
    fputs(itoa(number, digits, 10), stdout);
}

void stop(int status)
{
    const uint32_t *word = stack_bottom;

    while (*word == STACK_PAINT) {
        word++;
    }
    print_number("stopped: status ", status);
    print_number(", peak stack ", (int)((uintptr_t)stack_top - (uintptr_t)word));
    puts(" bytes");
    for (;;) {
        board_sleep();
    }
}
