/* The open WebSocket of a terminal. It receives into the first half of the work buffer, and sends
 * from the second. The terminal is the record of the client's call. */
#ifndef UN_SHELL_LINK_H
#define UN_SHELL_LINK_H

#include <un/terminal.h>

/* Begin, with what came after the reply's head still in the work buffer. */
void un_link_begin(un_client *client);

/* True while the client's connection is this terminal's. */
bool un_link_is_up(const un_client *client, const un_terminal *terminal);

/* Receive once and send once. It sets client->wanted: a callback may only lower the timeout. Gives
 * UN_CAUSE_NONE while the terminal is open, and UN_CAUSE_CLOSED after any orderly ending. */
un_cause un_link_step(un_client *client);

/* True if all that was taken from `input` is on its way. */
bool un_link_is_drained(const un_terminal *terminal);

/* Say goodbye if that takes no waiting, and hang up. */
void un_link_close(un_client *client);

#endif
