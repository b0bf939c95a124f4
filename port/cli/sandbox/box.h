/* A sandbox is a service with a marked name. Its commands run in ~/work. */
#ifndef CLI_SANDBOX_BOX_H
#define CLI_SANDBOX_BOX_H

#include <un/service.h>

#include "cli/shell/run.h"

#define BOX_PREFIX "un-sandbox-"
#define BOX_AGENT_VARIABLE "UN_SANDBOX_AGENT"

/* A bootstrap that clones leaves git's exit code here. */
#define BOX_READY_FILE "~/.un-ready"

bool box_is_marked(const char *name);

/* `name` with the prefix, unless it has it. The text lasts until the next call. */
const char *box_full_name(const char *name);

/* Look up an id, or a name with or without the prefix; or exit. */
void box_find(const char *id, un_service *service);

/* Wait until the service runs, unfreezing it if need be; or exit. */
void box_wake(un_service *service);

/* Build shell text, in one buffer. A script that is begun runs in a subshell, in ~/work, and not
 * before the repository is there. */
void box_text_begin_script(void);
void box_text_add(const char *part);
void box_text_add_quoted(const char *word);
const char *box_text_end_script(void);
const char *box_text_end(void);

/* Run a command through the service's execute route. If the reply proves that it did not run, put
 * that right and try once more. The outcome is in cli_client()->error. */
void box_execute(const char *id, const un_command *command, un_result *result);

/* Run a command in a live shell of a running service. Gives what cli_run_script does. */
int box_run_live(const un_service *service, const char *command, un_shell_task task);

#endif
