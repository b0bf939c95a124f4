/* Reset, clock and console of QEMU's generic RISC-V machine. */
#include <stdio.h>

#include "board.h"

#define POWER_CONTROL REGISTER(uint32_t, 0x00100000)
#define TIMER_DUE_LOW REGISTER(uint32_t, 0x02004000)
#define TIMER_DUE_HIGH REGISTER(uint32_t, 0x02004004)
#define TIMER_LOW REGISTER(uint32_t, 0x0200bff8)
#define TIMER_HIGH REGISTER(uint32_t, 0x0200bffc)
#define UART_DATA REGISTER(uint8_t, 0x10000000)
#define UART_STATUS REGISTER(uint8_t, 0x10000005)

enum {
    POWER_RESET = 0x7777,
    UART_RECEIVED = 1,
    UART_SENDER_EMPTY = 1 << 5,
    TICKS_PER_US = 10,
    TICKS_PER_MS = 1000 * TICKS_PER_US
};

static uint64_t started_ticks;

/* The timer is let end a wfi, but interrupts stay off: only a fault traps. */
__asm__(".pushsection .reset, \"ax\"\n"
        ".option push\n"
        ".option arch, +zicsr\n"
        "la sp, stack_top\n"
        "la t0, on_fault\n"
        "csrw mtvec, t0\n"
        "li t0, 1 << 7\n"
        "csrw mie, t0\n"
        "tail start\n"
        ".option pop\n"
        ".popsection");

__attribute__((used, aligned(4))) static void on_fault(void)
{
    puts("fault");
    stop(1);
}

static uint64_t ticks(void)
{
    uint32_t high;
    uint32_t low;

    do {
        high = TIMER_HIGH;
        low = TIMER_LOW;
    } while (high != TIMER_HIGH);
    return (uint64_t)high << 32 | low;
}

void board_init(void)
{
    started_ticks = ticks();
}

uint32_t board_now_ms(void)
{
    return (uint32_t)((ticks() - started_ticks) / TICKS_PER_MS);
}

uint32_t board_now_us(void)
{
    return (uint32_t)((ticks() - started_ticks) / TICKS_PER_US);
}

void board_sleep(void)
{
    uint64_t due = ticks() + TICKS_PER_MS;

    TIMER_DUE_HIGH = (uint32_t)(due >> 32);
    TIMER_DUE_LOW = (uint32_t)due;
    __asm__ volatile("wfi");
}

void board_reset(void)
{
    __asm__ volatile("fence" ::: "memory");
    POWER_CONTROL = POWER_RESET;
    for (;;) {
        board_sleep();
    }
}

void board_console_put(char c)
{
    while (!(UART_STATUS & UART_SENDER_EMPTY)) {
    }
    UART_DATA = (uint8_t)c;
}

int board_console_get(void)
{
    return UART_STATUS & UART_RECEIVED ? UART_DATA : -1;
}
