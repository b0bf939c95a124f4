/* Tells a source file's language from its name or its first line. */
#include <string.h>
#include <un/language.h>

#include "codec/ascii.h"

enum {
    EXTENSIONS,
    INTERPRETERS
};

static const struct {
    const char *name;
    const char *words[2]; /* in lower case, parted by spaces */
} languages[] = {
    { "awk", { "awk", "awk gawk" } },
    { "bash", { "sh bash", "bash sh" } },
    { "c", { "c", "" } },
    { "clojure", { "clj", "" } },
    { "cobol", { "cob", "" } },
    { "commonlisp", { "lisp lsp", "clisp sbcl" } },
    { "cpp", { "cpp cc cxx", "" } },
    { "crystal", { "cr", "" } },
    { "csharp", { "cs", "" } },
    { "d", { "d", "" } },
    { "dart", { "dart", "" } },
    { "elixir", { "ex exs", "elixir" } },
    { "erlang", { "erl", "" } },
    { "forth", { "4th forth fth", "" } },
    { "fortran", { "f90 f95", "" } },
    { "fsharp", { "fs", "" } },
    { "go", { "go", "" } },
    { "groovy", { "groovy", "groovy" } },
    { "haskell", { "hs", "" } },
    { "java", { "java", "" } },
    { "javascript", { "js", "node nodejs" } },
    { "julia", { "jl", "julia" } },
    { "kotlin", { "kt", "" } },
    { "lua", { "lua", "lua" } },
    { "nim", { "nim", "" } },
    { "objc", { "m", "" } },
    { "ocaml", { "ml", "ocaml" } },
    { "perl", { "pl", "perl" } },
    { "php", { "php", "php" } },
    { "powershell", { "ps1", "pwsh" } },
    { "prolog", { "pro p", "" } },
    { "python", { "py", "python" } },
    { "r", { "r", "rscript" } },
    { "racket", { "", "racket" } },
    { "raku", { "raku", "raku perl6" } },
    { "ruby", { "rb", "ruby" } },
    { "rust", { "rs", "" } },
    { "scala", { "", "scala" } },
    { "scheme", { "scm ss", "scheme guile" } },
    { "swift", { "", "swift" } },
    { "tcl", { "tcl", "tclsh wish" } },
    { "typescript", { "ts", "" } },
    { "v", { "v", "" } },
    { "zig", { "zig", "" } },
};

typedef struct {
    const char *at;
    size_t size;
} word;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Take the next word of the line off the front of `rest`. It is empty if there is none. */
static word next_word(word *rest)
{
    for (; rest->size && is_blank(*rest->at); rest->size--) {
        rest->at++;
    }

    word found = { rest->at, 0 };

    for (; rest->size && !is_blank(*rest->at) && *rest->at != '\n'; rest->size--) {
        rest->at++;
        found.size++;
    }
    return found;
}

static bool is_listed(word wanted, const char *list)
{
    word rest = { list, strlen(list) };

    for (word known = next_word(&rest); known.size; known = next_word(&rest)) {
        size_t same = 0;

        while (same < known.size && same < wanted.size &&
               un_lower(wanted.at[same]) == known.at[same]) {
            same++;
        }
        if (same == known.size && same == wanted.size) {
            return true;
        }
    }
    return false;
}

static const char *look_up(word wanted, unsigned column)
{
    for (size_t i = 0; i < UN_COUNT(languages); i++) {
        if (is_listed(wanted, languages[i].words[column])) {
            return languages[i].name;
        }
    }
    return NULL;
}

/* What follows the last `mark`; all of `text` if there is none. */
static word after_last(word text, char mark)
{
    size_t start = text.size;

    while (start && text.at[start - 1] != mark) {
        start--;
    }

    word tail = { text.at + start, text.size - start };

    return tail;
}

static const char *from_extension(const char *path)
{
    word whole = { path, strlen(path) };
    word name = after_last(whole, '/');
    word extension = after_last(name, '.');

    /* Case tells nothing, but for ".C", which is C to some and C++ to others. */
    if (extension.size == name.size || strcmp(extension.at, "C") == 0) {
        return NULL;
    }
    return look_up(extension, EXTENSIONS);
}

static const char *from_first_line(word line)
{
    if (line.size >= 3 && memcmp(line.at, "\xef\xbb\xbf", 3) == 0) {
        line.at += 3;
        line.size -= 3;
    }
    if (line.size < 2 || memcmp(line.at, "#!", 2) != 0) {
        return NULL;
    }
    line.at += 2;
    line.size -= 2;

    word program = after_last(next_word(&line), '/');

    if (is_listed(program, "env")) {
        do {
            program = next_word(&line);
        } while (program.size && (*program.at == '-' || memchr(program.at, '=', program.size)));
        program = after_last(program, '/');
    }

    const char *language = look_up(program, INTERPRETERS);

    /* A version may follow the name, as in python3.11. */
    while (program.size &&
           (un_is_digit(program.at[program.size - 1]) || program.at[program.size - 1] == '.')) {
        program.size--;
    }
    return language ? language : look_up(program, INTERPRETERS);
}

const char *un_detect_language(const char *path, const char *text, size_t size)
{
    const char *language = path ? from_extension(path) : NULL;
    word line = { text, size };

    return language ? language : from_first_line(line);
}
