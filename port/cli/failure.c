#include "cli/failure.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <un/resource.h>

#include "cli/console.h"
#include "cli/credentials.h"
#include "cli/input.h"
#include "cli/message.h"

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static const struct {
    un_cause cause;
    const char *advice;
} advice[] = {
    { UN_CAUSE_KEYS_SWAPPED, "Swap the two keys: the public one starts with unsb-pk." },
    { UN_CAUSE_NO_TIME, "Set this machine's clock." },
    { UN_CAUSE_TIME_BEFORE_BUILD, "Set this machine's clock." },
    { UN_CAUSE_CLOCK_SKEW, "Set this machine's clock: it must be right to within 5 minutes." },
    { UN_CAUSE_DNS, "Check the network and UNSANDBOX_API_URL, or set HTTPS_PROXY." },
    { UN_CAUSE_CONNECT, "Check the network and UNSANDBOX_API_URL, or set HTTPS_PROXY." },
    { UN_CAUSE_CONNECT_TIMEOUT, "Check the network and UNSANDBOX_API_URL, or set HTTPS_PROXY." },
    { UN_CAUSE_PROXY_CONNECT, "Check HTTPS_PROXY, or list the host in NO_PROXY." },
    { UN_CAUSE_PROXY_REFUSED,
      "Check the user and password in HTTPS_PROXY, and the proxy's rules." },
    { UN_CAUSE_TLS_UNTRUSTED,
      "If you trust its authority, name it with --cacert or SSL_CERT_FILE." },
    { UN_CAUSE_TLS_WRONG_HOST, "Check UNSANDBOX_API_URL: it needs a name, not an IP address." },
    { UN_CAUSE_TLS_EXPIRED, "Check this machine's clock." },
    { UN_CAUSE_TLS_VERSION, "un speaks only TLS 1.2; have the server or its gateway allow it." },
    { UN_CAUSE_TLS_PROTOCOL, "Check the scheme and the port in UNSANDBOX_API_URL." },
    { UN_CAUSE_RATE_LIMIT, "Try again later; 'un key' shows the limits and 'un jobs' what runs." },
    { UN_CAUSE_ID, "Give the id as a list shows it." },
    { UN_CAUSE_TIME_LIMIT, "Allow it more time with -t SECONDS." },
};

/* A gateway's page of HTML becomes one line. */
static void append_on_one_line(cli_failure *failure, const char *text)
{
    size_t size = strlen(failure->what);

    for (; *text && size < sizeof failure->what - 1; text++) {
        if (!isspace((unsigned char)*text)) {
            failure->what[size++] = *text;
        } else if (failure->what[size - 1] != ' ' && text[strspn(text, " \t\r\n")]) {
            failure->what[size++] = ' ';
        }
    }
    failure->what[size] = '\0';
}

static void describe_refusal(const un_error *error, cli_failure *failure)
{
    bool has_message = error->message[0] && strcmp(error->code, error->message) != 0;

    if (error->status) {
        APPEND(failure->what, "HTTP %d: ", error->status);
    } else {
        APPEND(failure->what, "%s: ", un_cause_text(error->cause));
    }
    append_on_one_line(failure, error->code);
    APPEND(failure->what, "%s", error->code[0] && has_message ? ": " : "");
    append_on_one_line(failure, has_message ? error->message : "");
    if (!error->code[0] && !has_message) {
        APPEND(failure->what, "%s", un_cause_text(UN_CAUSE_REFUSED));
    }
}

static void describe_cause(const un_client *client, cli_failure *failure)
{
    const un_error *error = &client->error;
    const un_server *server = un_current_server(client);
    un_err kind = un_cause_kind(error->cause);

    if (error->kind == UN_ERR_OUTCOME_UNKNOWN) {
        APPEND(failure->what, "outcome unknown: ");
    }
    APPEND(failure->what, "%s", un_cause_text(error->cause));
    if (error->field) {
        APPEND(failure->what, " (in \"%s\")", error->field);
    }
    if (kind == UN_ERR_NETWORK || kind == UN_ERR_TLS || error->cause == UN_CAUSE_CONNECT_TIMEOUT) {
        APPEND(failure->what, " (%s port %u)", server->host, server->port);
    }
    if (error->cause == UN_CAUSE_PROXY_REFUSED && error->detail) {
        APPEND(failure->what, ": it answered %d", error->detail);
    } else if (kind == UN_ERR_NETWORK && error->detail > 0 && error->cause != UN_CAUSE_CLOSED &&
               error->cause != UN_CAUSE_DNS) {
        APPEND(failure->what, ": %s", strerror(error->detail));
    } else if (error->cause == UN_CAUSE_SOURCE && *cli_input_problem()) {
        APPEND(failure->what, ": %s", cli_input_problem());
    }
}

static void advise(const un_client *client, const un_result *result, cli_failure *failure)
{
    const un_error *error = &client->error;
    bool ended = result && result->state > UN_JOB_RUNNING;

    for (size_t i = 0; i < CLI_COUNT(advice); i++) {
        if (advice[i].cause == error->cause) {
            APPEND(failure->advice, "%s ", advice[i].advice);
        }
    }
    /* After a challenge, it is the one-time code that was refused. */
    if (error->kind == UN_ERR_AUTH && !(client->challenge && client->challenge->id[0])) {
        APPEND(failure->advice, "Check the keys from %s. ", cli_find_credentials(false)->origin);
    }
    if (!error->may_have_run || ended) {
        return;
    }
    if (error->status && error->kind == UN_ERR_OUTCOME_UNKNOWN) {
        APPEND(failure->what, " (outcome unknown)");
    }
    if (error->cause == UN_CAUSE_JOB_LOST && result) {
        APPEND(failure->advice, "Job %s may have completed, but the server has lost its result.",
               result->job_id);
    } else if (result && result->job_id[0]) {
        APPEND(failure->advice,
               "The job may have run, and was not sent again; try 'un jobs --wait %s'.",
               result->job_id);
    } else {
        APPEND(failure->advice, "The %s, and was not sent again; check before you repeat it.",
               result ? "job may have run" : "request may have been carried out");
    }
}

static int status_of(const un_error *error)
{
    un_err kind = un_cause_kind(error->cause);

    if (cli_signal()) {
        return CLI_SIGNALLED + cli_signal();
    }
    if (kind == UN_ERR_AUTH || error->status == 401) {
        return CLI_AUTH;
    }
    if (kind == UN_ERR_TIMEOUT) {
        return CLI_TIMEOUT;
    }
    if (error->status || kind == UN_ERR_PROTOCOL) {
        return CLI_API;
    }
    return kind == UN_ERR_ARGUMENT ? CLI_USAGE : CLI_FAILED;
}

void cli_explain(const un_client *client, const un_result *result, cli_failure *failure)
{
    const un_error *error = &client->error;

    memset(failure, 0, sizeof *failure);
    failure->status = status_of(error);
    if (cli_signal()) {
        APPEND(failure->what, "interrupted; ");
    }
    if (error->status || error->code[0]) {
        describe_refusal(error, failure);
    } else {
        describe_cause(client, failure);
    }
    if (result && result->state == UN_JOB_KILLED) {
        APPEND(failure->what, ": killed by signal %s", result->signal);
    }
    if (result && result->error[0]) {
        APPEND(failure->what, ": ");
        append_on_one_line(failure, result->error);
    }
    advise(client, result, failure);

    size_t size = strlen(failure->advice);

    if (size && failure->advice[size - 1] == ' ') {
        failure->advice[size - 1] = '\0';
    }
}

int cli_report_failure(const un_client *client, const un_result *result)
{
    cli_failure failure;

    cli_explain(client, result, &failure);
    /* If it is the console that failed, cli_exit has the better words. */
    if (client->error.cause != UN_CAUSE_SINK || !cli_output_failure() || cli_signal()) {
        cli_error("%s", failure.what);
        if (failure.advice[0]) {
            cli_warn("%s", failure.advice);
        }
    }
    return failure.status;
}
