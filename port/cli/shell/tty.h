/* The user's terminal, while a remote one is shown on it. */
#ifndef CLI_SHELL_TTY_H
#define CLI_SHELL_TTY_H

#include <un/terminal.h>

/* Give `terminal` the window's size, if there is a window. */
void cli_tty_measure(un_terminal *terminal);

/* Put stdin, if it is a terminal, in raw mode until cli_tty_restore or any exit. */
void cli_tty_take(void);

/* With `mid_flight`, also undo what remote programs may have left switched on. */
void cli_tty_restore(bool mid_flight);

/* True if the window was resized, or we were continued, since cli_tty_take. */
bool cli_tty_changed(void);

#endif
