/* Buffered stdout and stderr, kept in order. A failed write is remembered, and fails the program
 * when it exits. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <stdint.h>
#include <un/stream.h>

#include "cli/exit.h"

typedef enum {
    CLI_STDOUT = 1,
    CLI_STDERR
} cli_stream;

/* Bytes as they are. False once the stream has failed. */
bool cli_write(cli_stream stream, const void *data, size_t size);
un_sink cli_sink(cli_stream stream);

/* Our own text. */
void cli_put(cli_stream stream, const char *text);
void cli_put_number(cli_stream stream, int64_t number);

/* Anyone's text: control characters and invalid UTF-8 are shown as \xNN. */
void cli_put_safe(cli_stream stream, const char *text, size_t size);
void cli_put_safe_text(cli_stream stream, const char *text);

/* The size of the control character that starts `text`, 1 or 2; 0 if there is none. */
size_t cli_control_size(const char *text, size_t size);

/* A line on stdout, made safe. */
CLI_PRINTF(1) void cli_print_line(const char *format, ...);

/* Grows by one with each character put, for lining up columns. */
size_t cli_position(void);

/* End a column of stdout, at most 40 wide, that began at the position `start`. */
void cli_pad(size_t start, size_t width);

/* While set, output moves the position and is dropped. */
void cli_set_dry_run(bool dry_run);

/* Put stderr at the start of a line. */
void cli_fresh_line(void);

/* The terminal has ended the line by itself. */
void cli_line_was_echoed(void);

/* Show a line on stderr that the next output erases. */
void cli_show_status(const char *text);

/* True if stderr is a terminal, and its user has not turned colour off. */
bool cli_is_fancy(void);

void cli_flush(void);

/* The errno of the first write that failed, or 0. */
int cli_output_failure(void);

#endif
