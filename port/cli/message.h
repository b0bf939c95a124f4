/* What the program itself says, on stderr. All of it is made safe for a terminal, and no secret key
 * shows in it. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <stdarg.h>
#include <stddef.h>

#include "cli/exit.h"

CLI_PRINTF(1) void cli_error(const char *format, ...);
__attribute__((format(printf, 1, 0))) void cli_error_from(const char *format, va_list arguments);

/* A line that -q does not drop. */
CLI_PRINTF(1) void cli_warn(const char *format, ...);

/* A line that -q drops. */
CLI_PRINTF(1) void cli_note(const char *format, ...);

/* Keep this out of messages too, whatever its shape. It is borrowed. */
void cli_hide_secret(const char *secret);

/* True if stdin and stderr are both terminals. */
bool cli_is_interactive(void);

/* Ask, and read one line from stdin, without the white space around it. It is empty at the end. */
void cli_prompt(const char *question, char *answer, size_t capacity);

/* Exit unless the user agrees. Nothing is asked under -y, or away from a terminal. */
CLI_PRINTF(1) void cli_confirm(const char *format, ...);

#endif
