/* Replaces the terminal's shell with the supervisor, checking on the way that all 256 byte values
 * pass both ways. */
#ifndef UN_SHELL_START_H
#define UN_SHELL_START_H

#include <un/shell.h>

/* The values of shell->phase. */
enum {
    UN_SHELL_CONNECTING,
    UN_SHELL_AWAITING_MARKER,
    UN_SHELL_AWAITING_ECHO,
    UN_SHELL_AWAITING_FRAME,
    UN_SHELL_READY
};

/* Fill `buffer` with what is to be sent in this phase, and give the count. */
size_t un_start_give(un_shell *shell, uint8_t *buffer, size_t size);

/* Take a byte that comes before the first frame. False if the link has changed it. */
bool un_start_take(un_shell *shell, uint8_t byte);

#endif
