#include "cli/text_out.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/draft.h"
#include "cli/failure.h"
#include "cli/json_out.h"
#include "cli/record.h"

/* The start of a colour sequence, or of what may be a two-byte control character. */
static struct {
    size_t size;
    char bytes[32];
} held;

static struct {
    const char *path;
    cli_draft file;
    cli_spool spool;
} result;

static bool continues_held(char c)
{
    if (held.size == sizeof held.bytes - 1 || held.bytes[0] != '\033') {
        return false;
    }
    return held.size == 1 ? c == '[' : (c >= '0' && c <= '9') || c == ';';
}

static void show_byte(char c)
{
    if (held.size) {
        bool goes_on = continues_held(c);
        bool is_colour = held.size > 1 && c == 'm';
        bool is_tail = held.bytes[0] != '\033' && (c & 0xc0) == 0x80;

        if (goes_on || is_colour || is_tail) {
            held.bytes[held.size++] = c;
        }
        if (goes_on) {
            return;
        }
        if (is_colour) {
            cli_write(CLI_STDOUT, held.bytes, held.size);
        } else {
            cli_put_safe(CLI_STDOUT, held.bytes, held.size);
        }
        held.size = 0;
        if (is_colour || is_tail) {
            return;
        }
    }
    if (c == '\033' || c == '\xc2') {
        held.bytes[held.size++] = c;
    } else if (c == '\n' || c == '\t' || c == '\r' || c & 0x80) {
        cli_write(CLI_STDOUT, &c, 1);
    } else {
        cli_put_safe(CLI_STDOUT, &c, 1);
    }
}

static bool show(void *context, const void *data, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++) {
        show_byte(((const char *)data)[i]);
    }
    return !cli_output_failure();
}

un_sink cli_text_sink(void)
{
    return isatty(STDOUT_FILENO) ? (un_sink){ show, NULL } : cli_sink(CLI_STDOUT);
}

static void check_file(bool fine)
{
    if (!fine) {
        cli_die(CLI_FAILED, "cannot write %s: %s", result.path, strerror(errno));
    }
}

un_sink cli_result_text_begin(const char *path, unsigned mode)
{
    struct stat status;

    result.path = path && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0 ? path : NULL;
    if (!result.path) {
        return cli_has(OPT_JSON) ? cli_spool_sink(&result.spool) : cli_text_sink();
    }

    bool exists = stat(path, &status) == 0;

    /* A device or a pipe is written to, never replaced. */
    if (exists && !S_ISREG(status.st_mode)) {
        result.file.fd = open(path, O_WRONLY);
        check_file(result.file.fd > 0);
    } else {
        check_file(cli_draft_open_for(&result.file, path, exists ? status.st_mode & 0777 : mode));
    }
    return cli_draft_sink(&result.file);
}

void cli_result_text_end(const char *member)
{
    if (result.path) {
        errno = result.file.failure;
        check_file(result.file.owns_directory ? cli_draft_commit(&result.file) : !errno);
        if (member) {
            cli_print_done("Saved", result.path);
        }
    } else if (member && cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_bytes_member(member, &result.spool, 0, result.spool.size);
        cli_json_close('}');
    }
}

void cli_call_for_text(un_err started)
{
    if (cli_await(started) != UN_OK) {
        errno = result.file.failure;
        check_file(!errno);
        cli_exit(cli_report_failure(cli_client(), NULL));
    }
}

int cli_await_text(un_err started, const char *member)
{
    cli_call_for_text(started);
    cli_result_text_end(member);
    return CLI_OK;
}
