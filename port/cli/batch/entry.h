/* One file of a batch, from its start until it is reported. */
#ifndef CLI_BATCH_ENTRY_H
#define CLI_BATCH_ENTRY_H

#include "cli/outcome.h"

typedef enum {
    BATCH_PASSED,
    BATCH_FAILED, /* the program exited with another code than 0 */
    BATCH_ERROR,  /* it gave no exit code, or its output was lost */
    BATCH_NOT_RUN,
    BATCH_VERDICTS
} batch_verdict;

typedef struct {
    enum {
        BATCH_FREE,
        BATCH_WAITING,
        BATCH_RUNNING,
        BATCH_ENDED
    } stage;
    size_t index; /* among the arguments */
    const char *path;
    batch_verdict verdict;
    un_job job;
    cli_outcome outcome;
    cli_failure failure; /* `what` is set unless it passed */
} batch_entry;

#endif
