/* The LM3S6965's vectors, clock and console. */
#include "lm3s6965.h"

#define SYSTEM_RIS REGISTER(uint32_t, 0x400fe050)
#define SYSTEM_RCC REGISTER(uint32_t, 0x400fe060)
#define GPIOA_AFSEL REGISTER(uint32_t, 0x40004420)
#define GPIOA_DEN REGISTER(uint32_t, 0x4000451c)
#define UART_DR REGISTER(uint32_t, 0x4000c000)
#define UART_FR REGISTER(uint32_t, 0x4000c018)
#define UART_IBRD REGISTER(uint32_t, 0x4000c024)
#define UART_FBRD REGISTER(uint32_t, 0x4000c028)
#define UART_LCRH REGISTER(uint32_t, 0x4000c02c)
#define UART_CTL REGISTER(uint32_t, 0x4000c030)
#define SYSTICK_CTRL REGISTER(uint32_t, 0xe000e010)
#define SYSTICK_RELOAD REGISTER(uint32_t, 0xe000e014)
#define SYSTICK_CURRENT REGISTER(uint32_t, 0xe000e018)
#define CORE_AIRCR REGISTER(uint32_t, 0xe000ed0c)

enum {
    RCC_8_MHZ_CRYSTAL = 0xe << 6,
    RCC_BYPASS_PLL = 1 << 11,
    RCC_PLL_OVER_4 = 3 << 23 | 1 << 22,
    RIS_PLL_LOCKED = 1 << 6,
    RCGC1_UART0 = 1,
    RCGC2_GPIOA = 1,
    UART_PINS = 3,
    FR_NOTHING_RECEIVED = 1 << 4,
    FR_SENDER_FULL = 1 << 5,
    LCRH_8_BITS_WITH_FIFOS = 0x70,
    CTL_SEND_AND_RECEIVE = 0x301,
    SYSTICK_INTERRUPT_ON_CORE_CLOCK = 7,
    AIRCR_RESET = 0x05fa0004,
    BAUD = 115200,
    CYCLES_PER_MS = CLOCK_HZ / 1000
};

static volatile uint32_t milliseconds;

static void on_tick(void)
{
    milliseconds++;
}

/* No other exception is enabled. */
static const struct {
    uint32_t *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void), (*unused[11])(void), (*systick)(void);
} vectors __attribute__((section(".reset"), used)) = {
    stack_top, start, on_hard_fault, on_hard_fault, { 0 }, on_tick,
};

void board_init(void)
{
    const uint32_t baud_divisor_64ths = CLOCK_HZ * 4 / BAUD;

    SYSTEM_RCGC1 |= RCGC1_UART0;
    SYSTEM_RCGC2 |= RCGC2_GPIOA;
    SYSTEM_RCC = RCC_8_MHZ_CRYSTAL | RCC_PLL_OVER_4 | RCC_BYPASS_PLL;
    while (!(SYSTEM_RIS & RIS_PLL_LOCKED)) {
    }
    SYSTEM_RCC = RCC_8_MHZ_CRYSTAL | RCC_PLL_OVER_4;

    GPIOA_AFSEL |= UART_PINS;
    GPIOA_DEN |= UART_PINS;
    UART_IBRD = baud_divisor_64ths / 64;
    UART_FBRD = baud_divisor_64ths % 64;
    UART_LCRH = LCRH_8_BITS_WITH_FIFOS;
    UART_CTL = CTL_SEND_AND_RECEIVE;

    SYSTICK_RELOAD = CYCLES_PER_MS - 1;
    SYSTICK_CURRENT = 0;
    SYSTICK_CTRL = SYSTICK_INTERRUPT_ON_CORE_CLOCK;
}

uint32_t board_now_ms(void)
{
    return milliseconds;
}

uint32_t board_now_us(void)
{
    uint32_t whole_ms;
    uint32_t cycles;

    /* The tick comes as the counter reaches 0, a cycle before it reloads. */
    do {
        whole_ms = milliseconds;
        cycles = (CYCLES_PER_MS - SYSTICK_CURRENT) % CYCLES_PER_MS;
    } while (whole_ms != milliseconds);
    return whole_ms * 1000 + cycles / (CYCLES_PER_MS / 1000);
}

void board_sleep(void)
{
    __asm__ volatile("wfi");
}

void board_reset(void)
{
    __asm__ volatile("dsb" ::: "memory");
    CORE_AIRCR = AIRCR_RESET;
    for (;;) {
        board_sleep();
    }
}

void board_console_put(char c)
{
    while (UART_FR & FR_SENDER_FULL) {
    }
    UART_DR = (uint8_t)c;
}

int board_console_get(void)
{
    return UART_FR & FR_NOTHING_RECEIVED ? -1 : (uint8_t)UART_DR;
}
