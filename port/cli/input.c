#include "cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/exit.h"
#include "cli/file.h"
#include "cli/spool.h"

enum {
    PIECE_SIZE = 32768
};

static cli_spool pipes;
static char problem[512];

/* The one file that is open. */
static struct {
    const char *path;
    int fd;
} current;

static int64_t modified_ns(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 +
                     (uint64_t)status->st_mtim.tv_nsec);
}

static bool switch_to(const char *path)
{
    if (current.path != path) {
        if (current.path) {
            close(current.fd);
        }
        current.fd = open(path, O_RDONLY | O_CLOEXEC);
        current.path = current.fd < 0 ? NULL : path;
    }
    return current.path;
}

static void check_size(const cli_input *input)
{
    if (input->size > CLI_FILE_SIZE_MAX) {
        cli_die(CLI_USAGE, "%s is larger than 100 MiB, the limit for a file", input->path);
    }
}

static void spool(cli_input *input, const char *data, size_t size)
{
    input->size += size;
    check_size(input);
    if (!cli_spool_write(&pipes, data, size)) {
        cli_die(CLI_FAILED, "cannot hold %s in memory (the limit for all pipes is 1 GiB): %s",
                input->path, strerror(pipes.failure));
    }
}

static void spool_stream(cli_input *input, int fd)
{
    char piece[PIECE_SIZE];

    input->spooled = true;
    input->start = pipes.size;
    for (;;) {
        ptrdiff_t got = cli_read_some(fd, piece, sizeof piece);

        if (got == 0) {
            return;
        }
        if (got < 0) {
            cli_die(CLI_USAGE, "cannot read %s: %s", input->path, strerror(errno));
        }
        spool(input, piece, (size_t)got);
    }
}

void cli_input_open(cli_input *input, const char *path)
{
    struct stat status;

    *input = (cli_input){ .path = path };
    if (strcmp(path, "-") == 0) {
        cli_claim_stdin();
        input->path = "stdin";
        spool_stream(input, STDIN_FILENO);
        return;
    }
    if (!switch_to(path) || fstat(current.fd, &status) != 0) {
        cli_die(CLI_USAGE, "cannot read %s: %s", path, strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) {
        cli_die(CLI_USAGE, "%s is a directory, not a file", path);
    }
    /* Files under /proc claim to be empty, and differ at each reading. */
    if (!S_ISREG(status.st_mode) || status.st_size == 0) {
        spool_stream(input, current.fd);
        return;
    }
    input->size = (size_t)status.st_size;
    input->modified_ns = modified_ns(&status);
    check_size(input);
}

static ptrdiff_t fail(const cli_input *input, const char *why)
{
    snprintf(problem, sizeof problem, "%s: %s", input->path, why);
    return -1;
}

static ptrdiff_t read_input(void *context, size_t offset, void *buffer, size_t size)
{
    const cli_input *input = context;
    struct stat status;

    if (offset >= input->size) {
        return 0;
    }

    bool last = size >= input->size - offset;
    ptrdiff_t got = -1;

    size = last ? input->size - offset : size;
    if (input->spooled) {
        got = cli_spool_read(&pipes, input->start + offset, buffer, size);
    } else if (switch_to(input->path)) {
        got = pread(current.fd, buffer, size, (off_t)(input->start + offset));
    }
    if (got < 0) {
        return fail(input, strerror(errno));
    }
    if (!input->spooled && (last || got == 0) &&
        (fstat(current.fd, &status) != 0 || modified_ns(&status) != input->modified_ns ||
         (size_t)status.st_size != input->start + input->size)) {
        return fail(input, "it changed while it was being read");
    }
    return got;
}

un_source cli_input_source(cli_input *input)
{
    return (un_source){ .read = read_input, .context = input };
}

size_t cli_input_read(cli_input *input, size_t offset, void *buffer, size_t size)
{
    ptrdiff_t got = read_input(input, offset, buffer, size);

    if (got < 0) {
        cli_die(CLI_FAILED, "cannot read %s", problem);
    }
    return (size_t)got;
}

void cli_input_drop_returns(cli_input *input)
{
    cli_input copy = { .path = input->path, .start = pipes.size, .spooled = true };
    char piece[PIECE_SIZE];

    for (size_t offset = 0, got = 1; got;) {
        size_t kept = 0;

        got = cli_input_read(input, offset, piece, sizeof piece);
        got -= got > 1 && piece[got - 1] == '\r'; /* read it again, with what follows */
        for (size_t i = 0; i < got; i++) {
            piece[kept] = piece[i];
            kept += piece[i] != '\r' || i + 1 == got || piece[i + 1] != '\n';
        }
        spool(&copy, piece, kept);
        offset += got;
    }
    *input = copy;
}

const char *cli_input_problem(void)
{
    return problem;
}
