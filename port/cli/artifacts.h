/* Saves artifacts. Their names come from untrusted code, so each becomes one plain file directly in
 * the output directory. */
#ifndef CLI_ARTIFACTS_H
#define CLI_ARTIFACTS_H

#include <limits.h>
#include <un/job.h>

#include "cli/draft.h"
#include "cli/spool.h"

typedef struct {
    char name[UN_NAME_SIZE]; /* as the server gave it */
    char file[NAME_MAX + 1];
    size_t size;
} cli_saved;

typedef struct {
    un_artifacts incoming;
    const char *program_name; /* a source file whose stem names the compiled program; or NULL */
    const char *suffix;       /* put after a hyphen, before each extension; or NULL */
    cli_draft draft;
    cli_spool saved; /* a cli_saved for each file */
    int failure;     /* the errno of the first file that could not be saved */
    char failed_name[UN_NAME_SIZE];
} cli_artifacts;

/* Make the directory of -o and check that it, or else the current one, can be written; or exit. */
void cli_prepare_output_directory(void);

/* Reset `artifacts`, and give what the library fills. A file that cannot be saved does not end the
 * call, so that the program's output is not lost with it. */
un_artifacts *cli_artifacts_begin(cli_artifacts *artifacts);

/* Print what was saved, as notes or as a JSON array. */
void cli_artifacts_note(cli_artifacts *artifacts);
void cli_artifacts_json(cli_artifacts *artifacts);

/* Remove any partial file. If one could not be saved, say so and give false. */
bool cli_artifacts_end(cli_artifacts *artifacts);

#endif
