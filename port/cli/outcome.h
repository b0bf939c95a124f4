/* Receives a job's output, and reports how the job ended. */
#ifndef CLI_OUTCOME_H
#define CLI_OUTCOME_H

#include "cli/artifacts.h"
#include "cli/failure.h"

typedef struct {
    un_result result;
    cli_spool out, err; /* if the output is held */
    cli_artifacts artifacts;
} cli_outcome;

/* Reset `outcome`, and give sinks that print the output or, with `hold`, keep it for later. */
un_output cli_outcome_begin(cli_outcome *outcome, bool hold, bool save_artifacts);

/* "completed", "timeout" and so on. */
const char *cli_job_state_name(un_job_state state);

/* The errno with which holding the output failed, or 0. */
int cli_outcome_hold_failure(const cli_outcome *outcome);

/* The members of the --json object. `failure` is NULL if the program ran to an exit code. */
void cli_outcome_json(cli_outcome *outcome, const cli_failure *failure);

/* After the call on `client`: print the JSON object or else the footer, if it is wanted, and any
 * error. Gives the status to exit with. */
int cli_outcome_end(cli_outcome *outcome, const un_client *client, bool footer);

#endif
