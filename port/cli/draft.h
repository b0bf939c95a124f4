/* A file that appears whole or not at all. It is written under a hidden name, which is removed on
 * every way out, and then renamed. On failure, errno is set. */
#ifndef CLI_DRAFT_H
#define CLI_DRAFT_H

#include <limits.h>
#include <sys/types.h>
#include <un/stream.h>

/* Zero it to begin. It must not move, or go out of scope, while it is open. */
typedef struct cli_draft {
    struct cli_draft *next;
    int directory;
    int fd;        /* 0 while closed */
    int failure;   /* the errno of the first write that failed */
    char name[24]; /* empty while there is no such file */
    bool owns_directory;
    char target[NAME_MAX + 1];
} cli_draft;

bool cli_draft_open(cli_draft *draft, int directory, mode_t mode);

bool cli_draft_write(cli_draft *draft, const void *data, size_t size);
un_sink cli_draft_sink(cli_draft *draft);

/* Give it a name in its directory. A symlink of that name is replaced, not followed. Without
 * `replace`, it fails with EEXIST if the name is taken, and may be tried again. */
bool cli_draft_publish(cli_draft *draft, const char *name, bool replace);

/* Begin a file that is to replace `path`, or what it links to; then put it there, durably. */
bool cli_draft_open_for(cli_draft *draft, const char *path, mode_t mode);
bool cli_draft_commit(cli_draft *draft);

/* Remove it, unless it was published. It keeps errno. */
void cli_draft_discard(cli_draft *draft);

#endif
