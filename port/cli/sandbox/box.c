#include "cli/sandbox/box.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "cli/client.h"
#include "cli/message.h"

enum {
    TEXT_MAX = 262144,
    WAKE_MS = 300000,
    LOOK_FIRST_MS = 100,
    LOOK_MAX_MS = 2000
};

static struct {
    size_t size;
    char bytes[TEXT_MAX + 1];
} text;

bool box_is_marked(const char *name)
{
    return strncmp(name, BOX_PREFIX, sizeof BOX_PREFIX - 1) == 0;
}

const char *box_full_name(const char *name)
{
    static char full[UN_NAME_SIZE];

    snprintf(full, sizeof full, "%s%s", box_is_marked(name) ? "" : BOX_PREFIX, name);
    return full;
}

/* True if the last call found nothing by `id`, and it may be a name without the prefix. */
static bool may_be_short_name(const char *id)
{
    const un_error *error = &cli_client()->error;

    return error->status == 404 && !error->may_have_run && !box_is_marked(id) &&
           strncmp(id, "unsb-", 5) != 0;
}

void box_find(const char *id, un_service *service)
{
    un_err outcome = cli_await(un_service_get(cli_client(), id, service));

    cli_call(may_be_short_name(id) ? un_service_get(cli_client(), box_full_name(id), service)
                                   : outcome);
}

static bool is(const un_service *service, const char *state)
{
    return strcmp(service->state, state) == 0;
}

void box_wake(un_service *service)
{
    uint32_t started_ms = cli_now_ms();
    bool thawed = false;

    for (int delay_ms = LOOK_FIRST_MS; !is(service, "running");) {
        if (is(service, "failed") || cli_signal() || cli_now_ms() - started_ms > WAKE_MS) {
            cli_die(is(service, "failed") ? CLI_API : CLI_TIMEOUT,
                    "the sandbox is %s, not running; see 'un service --logs %s'", service->state,
                    service->id);
        }
        if (!thawed && (is(service, "frozen") || is(service, "sleeping"))) {
            cli_note("Waking the sandbox.");
            thawed = true;

            un_err outcome = cli_await(un_service_unfreeze(cli_client(), service->id));
            int status = cli_client()->error.status;

            /* Someone else may have woken it first. */
            cli_call(status == 400 || status == 409 ? UN_OK : outcome);
        } else {
            poll(NULL, 0, delay_ms);
            delay_ms = delay_ms < LOOK_MAX_MS / 2 ? delay_ms * 2 : LOOK_MAX_MS;
        }
        cli_call(un_service_get(cli_client(), service->id, service));
    }
}

static void add_byte(char c)
{
    if (text.size == TEXT_MAX) {
        cli_die(CLI_USAGE, "the command exceeds %d bytes, the limit", TEXT_MAX);
    }
    text.bytes[text.size++] = c;
}

void box_text_add(const char *part)
{
    while (*part) {
        add_byte(*part++);
    }
}

void box_text_add_quoted(const char *word)
{
    add_byte('\'');
    for (; *word; word++) {
        box_text_add(*word == '\'' ? "'\\'" : "");
        add_byte(*word);
    }
    add_byte('\'');
}

/* Only the bootstrap tells whether there is a repository to wait for, without a request to ask. */
void box_text_begin_script(void)
{
    box_text_add("(while [ ! -s " BOX_READY_FILE
                 " ] && grep -qs un-ready /tmp/bootstrap.sh; do sleep .1; "
                 "done; cd ~/work 2>/dev/null || { mkdir ~/work; cd ~/work; } || exit; ");
}

const char *box_text_end(void)
{
    text.bytes[text.size] = '\0';
    text.size = 0;
    return text.bytes;
}

const char *box_text_end_script(void)
{
    add_byte(')');
    return box_text_end();
}

void box_execute(const char *id, const un_command *command, un_result *result)
{
    un_client *client = cli_client();
    un_service service;

    cli_await(un_service_execute(client, id, command, result));
    if (may_be_short_name(id) || (client->error.status == 409 && !client->error.may_have_run)) {
        box_find(id, &service);
        box_wake(&service);
        cli_await(un_service_execute(client, service.id, command, result));
    }
}

int box_run_live(const un_service *service, const char *command, un_shell_task task)
{
    const cli_script script = { &command, 1, task };

    return cli_run_script(service->id, &script);
}
