#include "cli/sessions.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/artifacts.h"
#include "cli/client.h"
#include "cli/failure.h"
#include "cli/message.h"
#include "cli/one_time_code.h"

enum {
    PARTING_MS = 10000
};

typedef struct {
    const char *name;
    un_session item;
    un_session *found;
} search;

static bool is_container_name(const char *name)
{
    return strncmp(name, "unsb-vm-", 8) == 0 || strncmp(name, "exec-", 5) == 0 ||
           strncmp(name, "sandbox-", 8) == 0;
}

static bool match_container(void *context)
{
    search *self = context;

    if (strcmp(self->item.container_name, self->name) == 0) {
        *self->found = self->item;
    }
    return true;
}

void cli_find_session(const char *name, bool details, un_session *session)
{
    search wanted = { .name = name, .found = session };

    memset(session, 0, sizeof *session);
    if (is_container_name(name)) {
        cli_call(un_session_list(cli_client(), &wanted.item, match_container, &wanted));
        if (!session->id[0]) {
            cli_die(CLI_API, "no session has the container %s; see 'un session --list'", name);
        }
        return;
    }
    if (details) {
        cli_call(un_session_get(cli_client(), name, session));
    }
    if (snprintf(session->id, sizeof session->id, "%s", name) >= UN_ID_SIZE) {
        cli_die(CLI_USAGE, "%s", un_cause_text(UN_CAUSE_ID));
    }
}

bool cli_wants_session_artifacts(void)
{
    return cli_has(OPT_ARTIFACTS) || cli_has(OPT_OUTPUT) || cli_has(OPT_AUDIT);
}

/* Ready-made, since a second signal exits from its handler. */
static char reminder[UN_ID_SIZE + 80];

static void remind(void)
{
    if (reminder[0] && write(STDERR_FILENO, reminder, strlen(reminder)) > 0) {
        reminder[0] = '\0';
    }
}

void cli_owe_session(const un_session *session)
{
    reminder[0] = '\0';
    if (session) {
        /* The library accepts no id that holds a control character. */
        snprintf(reminder, sizeof reminder,
                 "The session may still be running; end it with 'un session --kill %s'.\n",
                 session->id);
        cli_on_exit(remind);
    }
}

int cli_end_session(const un_session *session, bool may_be_gone)
{
    static cli_artifacts artifacts;
    un_client *client = cli_client();
    un_artifacts *incoming = cli_artifacts_begin(&artifacts);
    bool wanted = cli_wants_session_artifacts();

    artifacts.suffix = session->container_name;
    client->config.timing.total_ms = cli_signal() ? PARTING_MS : 0;
    cli_expect_challenge("Session terminated", session->id);

    un_err outcome = cli_await_whole(
        un_session_delete(client, session->id, cli_has(OPT_AUDIT), wanted ? incoming : NULL));
    bool gone = outcome == UN_OK || (may_be_gone && !wanted && client->error.status == 404);
    int status = gone ? CLI_OK : cli_report_failure(client, NULL);

    cli_settle_challenge(outcome);
    if (gone || client->error.status == 404) {
        cli_owe_session(NULL);
    }
    cli_artifacts_note(&artifacts);
    return cli_artifacts_end(&artifacts) || !gone ? status : CLI_FAILED;
}
