/* The JUnit XML report of a batch. It is well-formed whatever bytes the programs print. */
#ifndef CLI_BATCH_JUNIT_H
#define CLI_BATCH_JUNIT_H

#include "cli/batch/entry.h"

/* Exits if the file cannot be written. It appears at the end, whole. */
void batch_junit_begin(const char *path);
void batch_junit_add(batch_entry *entry);
void batch_junit_end(const unsigned counts[BATCH_VERDICTS], uint32_t elapsed_ms);

#endif
