#include "cli/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/glob.h"
#include "cli/message.h"

enum {
    PATHS_SIZE = 262144,
    NOTES_MAX = 10
};

/* What getdents64 gives. opendir would link an allocator. */
typedef struct {
    uint64_t inode;
    int64_t offset;
    uint16_t size;
    uint8_t type;
    char name[];
} entry;

/* The paths found, one after another. Those that end in a slash are the directories to read. */
static struct {
    size_t size;
    char text[PATHS_SIZE];
} paths;

typedef struct {
    size_t root_size; /* with its slash */
    void (*visit)(const char *path);
    unsigned files, left_out;
} walk;

const char *cli_inner_path(const char *path)
{
    for (const char *at = path; (at = strstr(at, "../")) != NULL; at += 3) {
        path = at == path || at[-1] == '/' ? at + 3 : path;
    }
    while (*path == '/' || (path[0] == '.' && path[1] == '/')) {
        path++;
    }
    return path;
}

/* Write a path after the last; it is kept only if paths.size is then moved past it. */
static char *draft_path(const char *directory, const char *name)
{
    char *path = paths.text + paths.size;
    size_t room = sizeof paths.text - paths.size;

    if ((size_t)snprintf(path, room, "%s%s", directory, name) + 2 >= room) {
        cli_die(CLI_USAGE, "the paths to send exceed %d bytes, the limit; use --exclude",
                PATHS_SIZE);
    }
    return path;
}

static void keep_path(char *path, bool is_directory)
{
    char *end = strchr(path, '\0');

    if (is_directory && end[-1] != '/') {
        *end++ = '/';
        *end = '\0';
    }
    paths.size += (size_t)(end - path) + 1;
}

static bool is_excluded(const walk *self, const char *path)
{
    const char *pattern = NULL;

    for (size_t at = 0; (pattern = cli_next_value(OPT_EXCLUDE, &at)) != NULL;) {
        char bare[256];
        bool anchored = *pattern == '/' || strncmp(pattern, "./", 2) == 0;
        size_t size = (size_t)snprintf(bare, sizeof bare, "%s", cli_inner_path(pattern));

        if (size && size < sizeof bare && bare[size - 1] == '/') {
            bare[size - 1] = '\0';
        }
        if (cli_glob_matches(bare, path + self->root_size) ||
            cli_glob_matches(bare, cli_inner_path(path))) {
            return true;
        }
        /* A pattern that is not anchored may begin at any directory. */
        for (const char *slash = path + self->root_size;
             !anchored && (slash = strchr(slash, '/'));) {
            if (cli_glob_matches(bare, ++slash)) {
                return true;
            }
        }
    }
    return false;
}

static const char *reason_to_leave_out(const char *name, mode_t mode)
{
    static const char secrets[][13] = { "*.env", ".env.*", ".envrc", "accounts.csv", ".unsandbox" };

    for (size_t i = 0; i < CLI_COUNT(secrets); i++) {
        if (cli_glob_matches(secrets[i], name)) {
            return "it may hold secrets";
        }
    }
    if (strcmp(name, ".git") == 0) {
        return "version control";
    }
    if (S_ISLNK(mode)) {
        return "a symlink";
    }
    return S_ISREG(mode) || S_ISDIR(mode) ? NULL : "not a regular file";
}

static void take_entry(walk *self, const char *directory, const char *name)
{
    char *path = draft_path(directory, name);
    struct stat status;

    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || is_excluded(self, path)) {
        return;
    }
    if (lstat(path, &status) != 0) {
        cli_die(CLI_USAGE, "cannot read %s: %s", path, strerror(errno));
    }

    const char *reason = reason_to_leave_out(name, status.st_mode);

    if (reason) {
        if (self->left_out++ < NOTES_MAX) {
            cli_note("Left out %s: %s", path, reason);
        }
        return;
    }
    keep_path(path, S_ISDIR(status.st_mode));
    if (S_ISREG(status.st_mode)) {
        self->files++;
        self->visit(path);
    }
}

static void read_directory(walk *self, const char *directory)
{
    uint64_t buffer[1024];
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    for (long size = 1; size;) {
        size = fd < 0 ? -1 : syscall(SYS_getdents64, fd, buffer, sizeof buffer);
        if (size < 0) {
            cli_die(CLI_USAGE, "cannot read %s: %s", directory, strerror(errno));
        }
        for (long at = 0; at < size;) {
            const entry *found = (const void *)((const char *)buffer + at);

            take_entry(self, directory, found->name);
            at += found->size;
        }
    }
    close(fd);
}

void cli_walk_tree(const char *root, void (*visit)(const char *path))
{
    char *next = draft_path(root, "");

    keep_path(next, true);

    walk self = { strlen(next), visit, 0, 0 };

    for (; next < paths.text + paths.size; next += strlen(next) + 1) {
        if (strchr(next, '\0')[-1] == '/') {
            read_directory(&self, next);
        }
    }
    if (self.left_out > NOTES_MAX) {
        cli_note("Left out %u more.", self.left_out - NOTES_MAX);
    }
    if (self.files == 0) {
        cli_die(CLI_USAGE, "%s holds no file to send", root);
    }
}
