/* un sandbox cp. Either way, the file appears whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/file.h"
#include "cli/record.h"
#include "cli/sandbox/actions.h"
#include "cli/sandbox/box.h"
#include "cli/text_out.h"

/* The colon of ID:PATH, or NULL for a local path. As in scp, a slash before it makes it local. */
static char *remote_colon(char *operand)
{
    char *mark = strpbrk(operand, ":/");

    return mark && *mark == ':' && mark != operand ? mark : NULL;
}

static void add_path(const char *path)
{
    bool in_home = path[0] == '~' && (path[1] == '/' || !path[1]);

    box_text_add(in_home ? "P=~/" : *path == '/' ? "P=" : "P=./");
    box_text_add_quoted(path + in_home);
}

static void prepare_upload(const char *local, un_shell_task *task)
{
    int fd = strcmp(local, "-") == 0 ? STDIN_FILENO : open(local, O_RDONLY | O_CLOEXEC);
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0) {
        cli_die(CLI_USAGE, "cannot read %s: %s", local, strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) {
        cli_die(CLI_USAGE, "%s is a directory; pipe tar into 'un sandbox exec -i'", local);
    }
    task->input = cli_live_input(fd);
    box_text_add("; case $P in */) mkdir -p \"$P\";; esac; [ -d \"$P\" ] && P=$P/");
    box_text_add_quoted(fd == STDIN_FILENO ? "stdin" : cli_base_name(local));
    box_text_add(
        "; T=${P%/*}/.un-$$; trap 'rm -f \"$T\"' EXIT; mkdir -p \"${P%/*}/\" && cat >\"$T\" && ");
    box_text_add(S_ISREG(status.st_mode) && status.st_mode & S_IXUSR ? "chmod +x \"$T\" && " : "");
    box_text_add(status.st_mode & S_IRGRP || !S_ISREG(status.st_mode) ? ""
                                                                      : "chmod go= \"$T\" && ");
    box_text_add("mv -f \"$T\" \"$P\"");
}

static void prepare_download(const char *remote, const char *local, un_shell_task *task)
{
    static char path[PATH_MAX];
    struct stat status;
    bool into = stat(local, &status) == 0 && S_ISDIR(status.st_mode);

    snprintf(path, sizeof path, "%s%s%s", local, into ? "/" : "",
             into ? cli_base_name(remote) : "");
    task->out = strcmp(local, "-") == 0 ? cli_sink(CLI_STDOUT) : cli_result_text_begin(path, 0666);
    box_text_add("; cat \"$P\"");
}

int box_copy(const cli_action *action)
{
    char *from = cli_operand(0);
    char *to = cli_operand(1);
    bool outward = remote_colon(from);
    char *colon = remote_colon(outward ? from : to);
    bool to_stdout = strcmp(to, "-") == 0;
    un_shell_task task = { .err = cli_sink(CLI_STDERR) };
    un_service service;

    (void)action;
    if (!colon || (outward && remote_colon(to))) {
        cli_die(CLI_USAGE,
                "one of the two must be ID:PATH and the other a local path, such as ./file");
    }
    *colon = '\0';
    box_text_begin_script();
    add_path(colon + 1);
    if (outward) {
        prepare_download(colon + 1, to, &task);
    } else {
        prepare_upload(from, &task);
    }
    box_find(outward ? from : to, &service);
    box_wake(&service);
    *colon = ':';

    int status = box_run_live(&service, box_text_end_script(), task);

    if (status && cli_client()->error.kind == UN_OK) {
        cli_die(CLI_FAILED, "cannot copy %s to %s", from, to);
    }
    if (!status && outward && !to_stdout) {
        cli_result_text_end(NULL);
    }
    if (!status && !to_stdout && cli_has(OPT_JSON)) {
        cli_print_done("Copied", to);
    }
    return status;
}
