/* Prints an agent's reply from its events, one JSON object a line: the AI SDK's UI message stream,
 * with or without "data: ", or Claude Code's stream-json. Other lines and events are passed over.
 */
#ifndef CLI_SANDBOX_AGENT_STREAM_H
#define CLI_SANDBOX_AGENT_STREAM_H

#include <un/stream.h>

un_sink agent_stream_begin(void);

/* NULL if the agent finished its reply; else what went wrong. */
const char *agent_stream_end(void);

#endif
