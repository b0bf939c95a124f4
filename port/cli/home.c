#include "cli/home.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/draft.h"
#include "cli/file.h"

const char *cli_home_path(const char *name)
{
    static char path[PATH_MAX];
    const char *home = getenv("HOME");

    if (!home || !*home ||
        snprintf(path, sizeof path, "%s/.unsandbox/%s", home, name) >= PATH_MAX) {
        return NULL;
    }
    return path;
}

void cli_make_home(void)
{
    const char *path = cli_home_path("");

    if (path) {
        mkdir(path, 0700);
    }
}

void cli_read_note(const char *name, char *text, size_t capacity)
{
    const char *path = cli_home_path(name);
    int fd = path ? open(path, O_RDONLY) : -1;

    memset(text, 0, capacity);
    if (fd >= 0) {
        cli_read_all(fd, text, capacity - 1);
        close(fd);
    }
    text[strcspn(text, " \r\n")] = '\0';
}

bool cli_write_note(const char *name, const char *text)
{
    cli_draft draft;

    cli_make_home();

    const char *path = cli_home_path(name);

    if (!path || !cli_draft_open_for(&draft, path, 0600)) {
        return false;
    }
    cli_draft_write(&draft, text, strlen(text));
    return cli_draft_commit(&draft);
}
