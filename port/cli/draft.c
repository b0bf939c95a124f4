#include "cli/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/exit.h"
#include "cli/file.h"

enum {
    LINKS_MAX = 16
};
enum {
    NO_REPLACE = 1
}; /* RENAME_NOREPLACE, which musl does not name */

static cli_draft *volatile open_drafts;

static void remove_all(void)
{
    for (const cli_draft *draft = open_drafts; draft; draft = draft->next) {
        unlinkat(draft->directory, draft->name, 0);
    }
}

static void forget(cli_draft *draft)
{
    for (cli_draft *volatile *link = &open_drafts; *link; link = &(*link)->next) {
        if (*link == draft) {
            *link = draft->next;
            break;
        }
    }
    draft->name[0] = '\0';
}

bool cli_draft_open(cli_draft *draft, int directory, mode_t mode)
{
    uint64_t noise = 0;

    *draft = (cli_draft){ .next = open_drafts, .directory = directory };
    if (getrandom(&noise, sizeof noise, 0) < 0) {
        return false;
    }
    snprintf(draft->name, sizeof draft->name, ".un-%016" PRIx64, noise);
    cli_on_exit(remove_all);
    open_drafts = draft;

    int fd = openat(directory, draft->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);

    if (fd < 0) {
        forget(draft);
        return false;
    }
    draft->fd = fd;
    return true;
}

bool cli_draft_write(cli_draft *draft, const void *data, size_t size)
{
    if (!draft->failure && !cli_write_all(draft->fd, data, size)) {
        draft->failure = errno;
    }
    return !draft->failure;
}

static bool write_to_draft(void *context, const void *data, size_t size)
{
    return cli_draft_write(context, data, size);
}

un_sink cli_draft_sink(cli_draft *draft)
{
    return (un_sink){ write_to_draft, draft };
}

/* Some file systems report a full disk only now. */
static bool close_draft(cli_draft *draft)
{
    if (draft->fd && close(draft->fd) != 0 && !draft->failure) {
        draft->failure = errno;
    }
    draft->fd = 0;
    errno = draft->failure;
    return !draft->failure;
}

bool cli_draft_publish(cli_draft *draft, const char *name, bool replace)
{
    int directory = draft->directory;

    if (!close_draft(draft)) {
        return false;
    }
    if (syscall(SYS_renameat2, directory, draft->name, directory, name, replace ? 0 : NO_REPLACE)) {
        /* Network file systems refuse the flag, but a link cannot replace a file either. */
        if (errno != EINVAL || linkat(directory, draft->name, directory, name, 0) != 0) {
            return false;
        }
        unlinkat(directory, draft->name, 0);
    }
    forget(draft);
    return true;
}

/* Find the directory and the name that `path` leads to, through any symlinks. */
static int open_parent(const char *path, char name[NAME_MAX + 1])
{
    char link[PATH_MAX];
    int directory = AT_FDCWD;

    for (int hops = 0; hops < LINKS_MAX; hops++) {
        const char *base = cli_base_name(path);
        char parent[PATH_MAX];

        snprintf(parent, sizeof parent, "%.*s.", (int)(base - path), path);

        int next = openat(directory, parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

        if (hops) {
            close(directory);
        }
        directory = next;
        if (directory < 0) {
            return -1;
        }
        if (snprintf(name, NAME_MAX + 1, "%s", base) > NAME_MAX) {
            break;
        }

        ssize_t size = readlinkat(directory, name, link, sizeof link - 1);

        if (size < 0) {
            return directory;
        }
        link[size] = '\0';
        path = link;
    }
    close(directory);
    errno = ENAMETOOLONG;
    return -1;
}

bool cli_draft_open_for(cli_draft *draft, const char *path, mode_t mode)
{
    char name[NAME_MAX + 1];
    int directory = open_parent(path, name);

    if (directory < 0) {
        return false;
    }

    bool opened = cli_draft_open(draft, directory, mode);

    memcpy(draft->target, name, sizeof name);
    draft->owns_directory = true;
    if (!opened) {
        cli_draft_discard(draft);
    }
    return opened;
}

bool cli_draft_commit(cli_draft *draft)
{
    if (!draft->failure && fsync(draft->fd) != 0) {
        draft->failure = errno;
    }

    bool published = cli_draft_publish(draft, draft->target, true);

    cli_draft_discard(draft);
    return published;
}

void cli_draft_discard(cli_draft *draft)
{
    int saved = errno;

    close_draft(draft);
    if (draft->name[0]) {
        unlinkat(draft->directory, draft->name, 0);
        forget(draft);
    }
    if (draft->owns_directory) {
        close(draft->directory);
        draft->owns_directory = false;
    }
    errno = saved;
}
