#include "cli/artifacts.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <un/text.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/file.h"
#include "cli/json_out.h"
#include "cli/message.h"

enum {
    STEM_MAX = 160,
    EXTENSION_MAX = 16,
    NUMBER_MAX = 1 << 30,
    REMEMBERED_MAX = 8192
};

typedef enum {
    DATA,
    SCRIPT,
    PROGRAM
} content;

static int directory = AT_FDCWD;

/* The files saved by this run, which no later artifact may replace. */
static struct {
    size_t count;
    ino_t inodes[REMEMBERED_MAX];
} ours;

/* Large, aligned writes cost the file system much less than the pieces that arrive. */
static struct {
    cli_artifacts *owner;
    size_t size;
    char data[131072];
} gathered;

void cli_prepare_output_directory(void)
{
    char *path = cli_value(OPT_OUTPUT);

    if (path && *path) {
        for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
            *slash = '\0';
            mkdir(path, 0777);
            *slash = '/';
        }
    }
    if (path && (mkdir(path, 0777) == 0 || errno == EEXIST)) {
        directory = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    } else if (path) {
        directory = -1;
    }
    if (directory == -1 || access(path ? path : ".", W_OK | X_OK) != 0) {
        cli_die(CLI_USAGE, "cannot save artifacts in %s: %s; name another directory with -o",
                path ? path : "the current directory", strerror(errno));
    }
}

static bool ensure_draft(cli_artifacts *artifacts)
{
    cli_draft *draft = &artifacts->draft;

    if (!draft->fd && !draft->failure && !cli_draft_open(draft, directory, 0666)) {
        draft->failure = errno;
    }
    return !draft->failure;
}

static void write_gathered(void)
{
    if (gathered.size && ensure_draft(gathered.owner)) {
        cli_draft_write(&gathered.owner->draft, gathered.data, gathered.size);
    }
    gathered.size = 0;
}

static bool write_content(void *context, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (gathered.owner != context || gathered.size == sizeof gathered.data) {
            write_gathered();
            gathered.owner = context;
        }

        size_t room = sizeof gathered.data - gathered.size;
        size_t count = size - done < room ? size - done : room;

        memcpy(gathered.data + gathered.size, (const char *)data + done, count);
        gathered.size += count;
        done += count;
    }
    return true;
}

static content content_of(int fd)
{
    static const char programs[][5] = { "\177ELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe",
                                        "MZ\x90" };
    char magic[4] = { 0 };

    if (pread(fd, magic, sizeof magic, 0) < 2) {
        return DATA;
    }
    for (size_t i = 0; i < CLI_COUNT(programs); i++) {
        if (memcmp(magic, programs[i], sizeof magic) == 0) {
            return PROGRAM;
        }
    }
    return memcmp(magic, "#!", 2) == 0 ? SCRIPT : DATA;
}

/* The last part of the name, with nothing that a terminal or a shell's start-up would act on. */
static void make_plain(char plain[UN_NAME_SIZE], const char *name)
{
    const char *base = cli_base_name(name);
    size_t size = strlen(base);

    if (base[strspn(base, ".")] == '\0') {
        base = "artifact";
        size = strlen(base);
    }
    memcpy(plain, base, size + 1);
    for (size_t i = 0; i < size;) {
        int length = un_utf8_length(plain + i, size - i);

        if (length <= 0 || cli_control_size(plain + i, size - i) || plain[i] == '\\') {
            plain[i] = '_';
            length = 1;
        }
        i += (size_t)length;
    }
    if (plain[0] == '.' && !cli_has(OPT_OUTPUT)) {
        plain[0] = '_';
    }
}

static const char *extension_of(const char *name)
{
    const char *dot = strrchr(name + 1, '.');

    return dot && strlen(dot) <= EXTENSION_MAX ? dot : strchr(name, '\0');
}

static bool may_replace(const char *file)
{
    struct stat status;

    if (!(cli_has(OPT_OUTPUT) || cli_has(OPT_YES)) || ours.count == REMEMBERED_MAX ||
        fstatat(directory, file, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return false;
    }
    for (size_t i = 0; i < ours.count; i++) {
        if (ours.inodes[i] == status.st_ino) {
            return false;
        }
    }
    return !S_ISDIR(status.st_mode);
}

/* As NAME.EXT, else NAME-1.EXT and so on. Thousands may share a name, so the number is found by
 * doubling until one is vacant, and then bisecting. */
static bool publish(cli_artifacts *artifacts, const char *name, char file[NAME_MAX + 1])
{
    const char *extension = extension_of(name);
    size_t stem_size = (size_t)(extension - name);
    char suffix[UN_NAME_SIZE] = "";

    if (artifacts->suffix && *artifacts->suffix) {
        make_plain(suffix, artifacts->suffix);
    }
    stem_size = un_utf8_size(name, stem_size < STEM_MAX ? stem_size : STEM_MAX);
    for (unsigned number = 0, taken = 0, vacant = 0; number <= NUMBER_MAX;) {
        struct stat status;

        snprintf(file, NAME_MAX + 1, "%.*s%s%.64s%s%.0u%.*s", (int)stem_size, name,
                 *suffix ? "-" : "", suffix, number ? "-" : "", number, EXTENSION_MAX, extension);
        if (number != vacant) {
            bool exists = fstatat(directory, file, &status, AT_SYMLINK_NOFOLLOW) == 0;

            *(exists ? &taken : &vacant) = number;
        } else if (cli_draft_publish(&artifacts->draft, file, number == 0 && may_replace(file))) {
            return true;
        } else if (errno == EEXIST) {
            taken = number;
        } else {
            break;
        }
        number = vacant > taken ? (taken + vacant + 1) / 2 : 2 * taken + 1;
    }
    return false;
}

static bool save(cli_artifacts *artifacts, cli_saved *saved)
{
    char name[UN_NAME_SIZE];
    struct stat status;

    if (!ensure_draft(artifacts) || fstat(artifacts->draft.fd, &status) != 0) {
        errno = artifacts->draft.failure ? artifacts->draft.failure : errno;
        return false;
    }

    content kind = content_of(artifacts->draft.fd);

    make_plain(name, saved->name);
    if (kind != DATA) {
        fchmod(artifacts->draft.fd, (status.st_mode | (status.st_mode & 0444) >> 2) & 0777);
    }
    if (kind == PROGRAM && artifacts->program_name &&
        (!*extension_of(name) || strcmp(extension_of(name), ".out") == 0)) {
        const char *source = cli_base_name(artifacts->program_name);

        if (*extension_of(source)) {
            snprintf(name, sizeof name, "%.*s", (int)(extension_of(source) - source), source);
        }
        artifacts->program_name = NULL;
    }
    if (!publish(artifacts, name, saved->file)) {
        return false;
    }
    if (ours.count < REMEMBERED_MAX) {
        ours.inodes[ours.count++] = status.st_ino;
    }
    return cli_spool_write(&artifacts->saved, saved, sizeof *saved);
}

static bool finish_file(void *context)
{
    cli_artifacts *artifacts = context;
    cli_saved saved = { .size = artifacts->incoming.size };

    write_gathered();
    memcpy(saved.name, artifacts->incoming.name, sizeof saved.name);
    if (!save(artifacts, &saved) && !artifacts->failure) {
        artifacts->failure = errno;
        memcpy(artifacts->failed_name, saved.name, sizeof saved.name);
    }
    cli_draft_discard(&artifacts->draft);
    artifacts->draft.failure = 0;
    return true;
}

un_artifacts *cli_artifacts_begin(cli_artifacts *artifacts)
{
    *artifacts = (cli_artifacts){ 0 };
    return un_artifacts_init(&artifacts->incoming, (un_sink){ write_content, artifacts },
                             finish_file);
}

static bool next_saved(cli_artifacts *artifacts, size_t index, cli_saved *saved,
                       char path[PATH_MAX])
{
    const char *parent = cli_has(OPT_OUTPUT) ? cli_value(OPT_OUTPUT) : ".";
    bool slash = *parent && strchr(parent, '\0')[-1] == '/';

    return cli_spool_read(&artifacts->saved, index * sizeof *saved, saved, sizeof *saved) > 0 &&
           snprintf(path, PATH_MAX, "%s%s%s", parent, slash ? "" : "/", saved->file) > 0;
}

void cli_artifacts_note(cli_artifacts *artifacts)
{
    cli_saved saved;
    char path[PATH_MAX];

    for (size_t i = 0; next_saved(artifacts, i, &saved, path); i++) {
        cli_note("Saved %s (%zu bytes)", path, saved.size);
    }
}

void cli_artifacts_json(cli_artifacts *artifacts)
{
    cli_saved saved;
    char path[PATH_MAX];

    cli_json_open('[');
    for (size_t i = 0; next_saved(artifacts, i, &saved, path); i++) {
        cli_json_open('{');
        cli_json_text_member("filename", saved.name);
        cli_json_text_member("path", path);
        cli_json_number_member("size", (int64_t)saved.size);
        cli_json_close('}');
    }
    cli_json_close(']');
}

bool cli_artifacts_end(cli_artifacts *artifacts)
{
    write_gathered();
    cli_draft_discard(&artifacts->draft);
    cli_spool_clear(&artifacts->saved);
    if (artifacts->failure) {
        cli_error("cannot save the artifact %s: %s", artifacts->failed_name,
                  strerror(artifacts->failure));
    }
    return !artifacts->failure;
}
