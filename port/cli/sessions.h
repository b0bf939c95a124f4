/* Finding and ending sessions. */
#ifndef CLI_SESSIONS_H
#define CLI_SESSIONS_H

#include <un/session.h>

/* Fill in the id that `name` is or, for a container's name, stands for; exit if there is none. With
 * `details`, the rest of the session is looked up too. */
void cli_find_session(const char *name, bool details, un_session *session);

/* True if the options ask for the session's artifacts. */
bool cli_wants_session_artifacts(void);

/* Until it is deleted, or this is called with NULL, any exit says that the session is left. */
void cli_owe_session(const un_session *session);

/* Delete the session, even after a signal, and save its artifacts if they are wanted. A failure is
 * reported. Gives the status to exit with. */
int cli_end_session(const un_session *session, bool may_be_gone);

#endif
