/* Puts a failed call into words. */
#ifndef CLI_FAILURE_H
#define CLI_FAILURE_H

#include <un/job.h>

typedef struct {
    int status; /* to exit with */
    char what[1024];
    char advice[320]; /* may be empty */
} cli_failure;

/* `result` is NULL if the call was not about a job. The words are not yet safe for a terminal. */
void cli_explain(const un_client *client, const un_result *result, cli_failure *failure);

/* Print the explanation, and give the status. */
int cli_report_failure(const un_client *client, const un_result *result);

#endif
