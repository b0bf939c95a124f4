/* The input files that -f and -F name. */
#include <string.h>
#include <sys/stat.h>
#include <un/text.h>

#include "cli/arguments.h"
#include "cli/file.h"
#include "cli/input.h"
#include "cli/message.h"
#include "cli/payload.h"
#include "cli/tree.h"

enum {
    FILES_MAX = 1000,
    GIB_SHIFT = 30,
    TOTAL_GIB_MAX = 4
};

static struct {
    size_t count;
    uint64_t total_size;
    un_file items[FILES_MAX];
    cli_input inputs[FILES_MAX];
    uint32_t name_hashes[FILES_MAX];
} files;

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;

    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static void add_file(const char *path, const char *name)
{
    uint32_t hash = 0;

    for (const char *at = name; *at; at++) {
        hash = hash * 31 + (uint8_t)*at;
    }
    for (size_t i = 0; i < files.count; i++) {
        if (files.name_hashes[i] != hash || strcmp(files.items[i].name, name) != 0) {
            continue;
        }
        if (is_same_file(files.inputs[i].path, path)) {
            return;
        }
        cli_die(CLI_USAGE,
                "%s and %s would both arrive as %s; send them with -F to keep their paths",
                files.inputs[i].path, path, name);
    }
    if (files.count == FILES_MAX) {
        cli_die(CLI_USAGE, "too many input files; the limit is %d (--exclude leaves some out)",
                FILES_MAX);
    }
    if (name[un_utf8_size(name, strlen(name))]) {
        cli_die(CLI_USAGE, "the name of %s is not UTF-8; rename the file", path);
    }

    cli_input *input = &files.inputs[files.count];

    cli_input_open(input, path);
    files.name_hashes[files.count] = hash;
    files.items[files.count++] = (un_file){ name, cli_input_source(input) };
    files.total_size += input->size;
    if (files.total_size > (uint64_t)TOTAL_GIB_MAX << GIB_SHIFT) {
        cli_die(CLI_USAGE, "the input files exceed %d GiB in all, the limit", TOTAL_GIB_MAX);
    }
}

static void add_with_path(const char *path)
{
    add_file(path, cli_inner_path(path));
}

const un_file *cli_files(size_t *count)
{
    const char *path = NULL;
    bool any_directory = false;
    struct stat status;

    for (size_t at = 0; (path = cli_next_value(OPT_FILE, &at)) != NULL;) {
        add_file(path, strcmp(path, "-") == 0 ? "stdin" : cli_base_name(path));
    }
    for (size_t at = 0; (path = cli_next_value(OPT_FILE_PATH, &at)) != NULL;) {
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            any_directory = true;
            cli_walk_tree(path, add_with_path);
        } else {
            add_with_path(path);
        }
    }
    if (cli_has(OPT_EXCLUDE) && !any_directory) {
        cli_die(CLI_USAGE, "--exclude applies to a directory sent with -F, and there is none");
    }
    if (files.total_size > (uint64_t)1 << GIB_SHIFT) {
        cli_confirm("Upload %u MiB?", (unsigned)(files.total_size >> 20));
    }
    *count = files.count;
    return files.items;
}
