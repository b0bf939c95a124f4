/* Long texts from the server, such as logs, on their way to stdout or to a file. */
#ifndef CLI_TEXT_OUT_H
#define CLI_TEXT_OUT_H

#include <un/error.h>
#include <un/stream.h>

/* To stdout: byte for byte into a pipe or a file. A terminal gets lines, tabs and colours, and sees
 * other control characters as \xNN. */
un_sink cli_text_sink(void);

/* A text that is a command's result. It goes to `path`, which is replaced only once the text is
 * whole; or with a path of NULL or "-" to stdout, under --json as an object's one member. Begin
 * exits if the file cannot be written. With a NULL member, the end prints nothing. */
un_sink cli_result_text_begin(const char *path, unsigned mode);
void cli_result_text_end(const char *member);

/* As cli_call, for the call that gives the text. */
void cli_call_for_text(un_err started);

/* That, and then the end. */
int cli_await_text(un_err started, const char *member);

#endif
