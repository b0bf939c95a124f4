/* All that a board provides, and what it gets in return. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start the clock and the console. */
void board_init(void);

/* Time since board_init. Both wrap. */
uint32_t board_now_ms(void);
uint32_t board_now_us(void);

/* Stop the processor for a millisecond at most. */
void board_sleep(void);

/* Start again from reset. Only RETAINED variables survive. */
void board_reset(void) __attribute__((noreturn));

/* Fill the buffer with unpredictable bytes, or return false. */
bool board_entropy(void *buffer, size_t size);

void board_console_put(char c);

/* The next byte typed, or -1 if there is none yet. */
int board_console_get(void);

struct pbuf;

/* Start the Ethernet controller and give its address. False if there is none. */
bool board_ethernet_start(uint8_t address[6]);

/* Send a copy of a frame, which may be a chain. */
void board_ethernet_send(const struct pbuf *frame);

/* The next frame, in a pbuf that the caller frees, or NULL. Without memory, it is dropped. */
struct pbuf *board_ethernet_receive(void);

/* The board's reset code sets the stack pointer to `stack_top`, and comes here. */
extern uint32_t stack_top[];
void start(void) __attribute__((noreturn));

/* Print a text and a number, in a kilobyte less flash than printf. */
void print_number(const char *before, int number);

/* Print the status and the most stack that was used, and halt. `main` ends here. */
void stop(int status) __attribute__((noreturn));

/* For a variable that a reset leaves alone, as backup RAM is in deep sleep. At power-on it holds
 * anything. */
#define RETAINED __attribute__((section(".retained")))

/* NOLINTNEXTLINE(performance-no-int-to-ptr,bugprone-macro-parentheses) */
#define REGISTER(type, address) (*(volatile type *)(address))

#endif
