#include "cli/code.h"

#include <string.h>
#include <un/language.h>
#include <un/text.h>

#include "cli/exit.h"
#include "cli/message.h"
#include "cli/text_file.h"

enum {
    PIECE_SIZE = 32768
};

static unsigned line_at(cli_input *input, size_t place, char piece[PIECE_SIZE])
{
    unsigned line = 1;

    for (size_t offset = 0, got = 1; got && offset < place; offset += got) {
        got = cli_input_read(input, offset, piece, PIECE_SIZE);
        for (size_t i = 0; i < got && offset + i < place; i++) {
            line += piece[i] == '\n';
        }
    }
    return line;
}

/* Exits at the first bytes that are not UTF-8. True if its first line ends in CRLF: that is an
 * editor's doing, where a later one may be meant, as in a here-document. */
static bool check_text(cli_input *input)
{
    char piece[PIECE_SIZE];
    char before_newline = 0;
    bool found = false;

    for (size_t offset = 0;;) {
        size_t got = cli_input_read(input, offset, piece, sizeof piece);
        size_t valid = un_utf8_size(piece, got);

        if (got == 0) {
            return found && before_newline == '\r';
        }
        if (valid == 0) {
            cli_die(CLI_USAGE, "%s, line %u: not valid UTF-8; save the source as UTF-8",
                    input->path, line_at(input, offset, piece));
        }
        if (!found) {
            const char *newline = memchr(piece, '\n', valid);
            const char *line_end = newline ? newline : piece + valid;

            found = newline != NULL;
            before_newline = (char)(line_end > piece ? line_end[-1] : before_newline);
        }
        offset += valid;
    }
}

const char *cli_code_open(cli_input *input, const char *path, const char *language)
{
    char head[512];

    cli_input_open(input, path);

    size_t size = cli_input_read(input, 0, head, sizeof head);
    size_t bom_size = cli_bom_size(head, size);

    if (cli_looks_like_utf16(head, size)) {
        cli_die(CLI_USAGE, "%s is UTF-16 or binary; save the source as UTF-8", input->path);
    }
    input->start += bom_size;
    input->size -= bom_size;

    bool crlf = check_text(input);

    language = language ? language : un_detect_language(path, head, size);
    if (!language) {
        cli_die(CLI_USAGE,
                "cannot tell the language of %s from its name or a #! line; name it with "
                "--lang LANG ('un languages' lists them)",
                input->path);
    }
    /* Other languages take CRLF as a line end; to bash the CR is part of the last word. */
    if (crlf && strcmp(language, "bash") == 0) {
        cli_input_drop_returns(input);
        cli_note("%s has CRLF line ends, which bash cannot run; sending it with LF", input->path);
    }
    return language;
}

bool cli_is_compiled(const char *language)
{
    static const char compiled[][8] = { "c",       "cobol", "cpp",     "crystal", "d",
                                        "fortran", "go",    "haskell", "nim",     "objc",
                                        "ocaml",   "rust",  "v",       "zig" };

    for (size_t i = 0; i < CLI_COUNT(compiled); i++) {
        if (strcmp(language, compiled[i]) == 0) {
            return true;
        }
    }
    return false;
}
