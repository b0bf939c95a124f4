/* What a batch prints. As for one job, stdout has only the programs' own, or the JSON. */
#ifndef CLI_BATCH_REPORT_H
#define CLI_BATCH_REPORT_H

#include "cli/batch/entry.h"

void batch_report_begin(void);

/* Print an entry that has ended, and release its output. Entries come in argument order. */
void batch_report(batch_entry *entry);

/* Print the summary. True if all passed. */
bool batch_report_end(void);

#endif
