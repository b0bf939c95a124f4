#include "cli/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/exit.h"
#include "cli/file.h"

size_t cli_bom_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

bool cli_looks_like_utf16(const char *text, size_t size)
{
    return size >= 4 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
                         (!text[0] && !text[2]) || (!text[1] && !text[3]));
}

cli_problem cli_normalize_text(char *text, size_t size)
{
    char *out = text;
    unsigned line = 1;

    if (cli_looks_like_utf16(text, size)) {
        return (cli_problem){ "the file is UTF-16; save it as UTF-8", 0 };
    }
    for (size_t i = cli_bom_size(text, size); i < size; i++) {
        char c = text[i];

        if (c == '\0') {
            return (cli_problem){ "there is a NUL byte, so this is no text file", line };
        }
        if (c == '\r') {
            size_t next = i + 1;

            /* A file converted twice has "\r\r\n". */
            next += next < size && text[next] == '\r';
            i = next < size && text[next] == '\n' ? next : i;
            c = '\n';
        }
        line += c == '\n';
        *out++ = c;
    }
    *out = '\0';
    return (cli_problem){ NULL, 0 };
}

bool cli_read_text(const char *path, char *text, size_t capacity, bool optional, int status)
{
    bool is_stdin = strcmp(path, "-") == 0;

    if (is_stdin) {
        cli_claim_stdin();
    }

    int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY);

    if (fd < 0 && optional && (errno == ENOENT || errno == ENOTDIR)) {
        return false;
    }

    ptrdiff_t size = fd < 0 ? -1 : cli_read_all(fd, text, capacity);

    if (size < 0) {
        cli_die(status, "cannot read %s: %s", path, strerror(errno));
    }
    if ((size_t)size == capacity) {
        cli_die(status, "%s is too large; the limit is %zu bytes", path, capacity - 1);
    }
    close(fd);
    cli_check_file(path, cli_normalize_text(text, (size_t)size), status);
    return true;
}

void cli_check_file(const char *path, cli_problem problem, int status)
{
    if (problem.words && problem.line) {
        cli_die(status, "%s, line %u: %s", path, problem.line, problem.words);
    }
    if (problem.words) {
        cli_die(status, "%s: %s", path, problem.words);
    }
}
