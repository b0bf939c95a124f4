/* un languages, and its cache, which the vendor's clients read and write too. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <un/text.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/draft.h"
#include "cli/file.h"
#include "cli/home.h"
#include "cli/json_out.h"

enum {
    LANGUAGES_MAX = 1024,
    FRESH_S = 3600
};

static const char cache_name[] = "languages.json";

static struct {
    size_t count;
    un_language items[LANGUAGES_MAX];
} languages;

typedef struct {
    enum {
        IN_OTHER,
        IN_LANGUAGES,
        IN_TIMESTAMP
    } member;
    time_t timestamp;
} cache_reader;

static bool is_fresh(time_t moment)
{
    time_t now = time(NULL);

    return moment <= now + 1 && moment > now - FRESH_S;
}

static bool is_key(const un_json_event *event, const char *key)
{
    return event->size == strlen(key) && memcmp(event->text, key, event->size) == 0;
}

/* The file is read in one piece, so each string comes whole. */
static un_cause on_cache_event(void *context, un_json_event *event)
{
    cache_reader *reader = context;

    if (event->depth == 1 && event->kind == UN_JSON_KEY) {
        reader->member = is_key(event, "languages")   ? IN_LANGUAGES
                         : is_key(event, "timestamp") ? IN_TIMESTAMP
                                                      : IN_OTHER;
    } else if (event->kind == UN_JSON_NUMBER && reader->member == IN_TIMESTAMP) {
        reader->timestamp = (time_t)strtoll(event->text, NULL, 10);
    } else if (event->depth > 1 && reader->member == IN_LANGUAGES) {
        if (event->kind != UN_JSON_STRING || event->size >= UN_ID_SIZE ||
            languages.count == LANGUAGES_MAX) {
            return UN_CAUSE_REPLY_FIELD;
        }
        memcpy(languages.items[languages.count++].name, event->text, event->size);
    }
    return UN_CAUSE_NONE;
}

/* Some clients go by the file's date and some by the one inside it; both must be fresh. */
static bool read_cache(void)
{
    static char text[32768];
    const char *path = cli_home_path(cache_name);
    int fd = path ? open(path, O_RDONLY | O_NONBLOCK) : -1;
    struct stat status;

    if (fd < 0) {
        return false;
    }

    bool fresh = fstat(fd, &status) == 0 && is_fresh(status.st_mtime);
    ptrdiff_t size = fresh ? cli_read_all(fd, text, sizeof text - 1) : -1;

    close(fd);
    if (size <= 0) {
        return false;
    }

    cache_reader reader = { IN_OTHER, status.st_mtime };
    un_json_reader json = { 0 };

    return un_json_read(&json, text, (size_t)size, on_cache_event, &reader) == UN_CAUSE_NONE &&
           un_json_complete(&json) && is_fresh(reader.timestamp) && languages.count;
}

/* The cache only saves time, so a HOME that cannot hold it is no error. */
static void write_cache(void)
{
    cli_draft draft;
    char text[UN_ID_SIZE * UN_JSON_ESCAPE_MAX];

    cli_make_home();

    const char *path = cli_home_path(cache_name);

    if (!path || !cli_draft_open_for(&draft, path, 0666)) {
        return;
    }
    for (size_t i = 0; i < languages.count; i++) {
        const char *name = languages.items[i].name;
        const char *before = i ? "\",\"" : "{\"languages\":[\"";

        cli_draft_write(&draft, before, strlen(before));
        cli_draft_write(&draft, text, un_json_escape(text, sizeof text, &name, strchr(name, '\0')));
    }
    snprintf(text, sizeof text, "\"],\"timestamp\":%lld}", (long long)time(NULL));
    cli_draft_write(&draft, text, strlen(text));
    cli_draft_commit(&draft);
}

static bool add_language(void *item)
{
    if (languages.count == LANGUAGES_MAX) {
        cli_die(CLI_API, "the server lists more than %d languages, the limit", LANGUAGES_MAX);
    }
    languages.items[languages.count++] = *(const un_language *)item;
    return true;
}

static int list_languages(const cli_action *action)
{
    (void)action;
    if (!read_cache()) {
        un_language item;

        languages.count = 0;
        cli_call(un_language_list(&cli_posix(false)->client, &item, add_language, &item));
        if (languages.count == 0) {
            cli_die(CLI_API, "the server's reply lists no languages; check UNSANDBOX_API_URL");
        }
        write_cache();
    }
    if (cli_has(OPT_JSON)) {
        cli_json_open('[');
    }
    for (size_t i = 0; i < languages.count; i++) {
        if (cli_has(OPT_JSON)) {
            cli_json_string(languages.items[i].name);
        } else {
            cli_print_line("%s", languages.items[i].name);
        }
    }
    if (cli_has(OPT_JSON)) {
        cli_json_close(']');
    }
    return CLI_OK;
}

static const cli_action actions[] = { { "", "", "List them", list_languages }, { 0 } };

const cli_command cli_languages_command = {
    "languages",
    "List the languages that the service runs",
    actions,
    "un languages\n"
    "un languages --json\n",
};
