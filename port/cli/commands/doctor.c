/* un doctor: a line for each thing that a request depends on. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/credentials.h"
#include "cli/failure.h"
#include "cli/json_out.h"

enum {
    SKEW_MAX_S = 300
};

typedef enum {
    OK,
    FAIL,
    SKIP
} verdict;

/* The stages of a first request, in the order that it meets them. */
typedef enum {
    DNS,
    PROXY,
    CONNECT,
    TLS,
    SERVER,
    ANSWERED
} stage;

static int status;

static void report(const char *check, verdict result, const char *words, const char *advice)
{
    static const char verdicts[][5] = { "ok", "FAIL", "skip" };

    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_text_member("check", check);
        cli_json_text_member("result", result == FAIL ? "failed" : verdicts[result]);
        cli_json_text_member("detail", words);
        cli_json_text_member("advice", advice);
        cli_json_close('}');
    } else {
        cli_print_line("%-4s %-7s %s%s%s", verdicts[result], check, words, *advice ? ". " : "",
                       advice);
    }
}

static void fail(const char *check, int with_status, const char *words, const char *advice)
{
    status = status ? status : with_status;
    report(check, FAIL, words, advice);
}

static void fail_as_call(const char *check, const un_client *client)
{
    cli_failure failure;

    cli_explain(client, NULL, &failure);
    fail(check, failure.status, failure.what, failure.advice);
}

static stage stage_reached(const un_error *error, bool answered)
{
    if (answered) {
        return error->kind == UN_OK ? ANSWERED : SERVER;
    }
    if (error->cause == UN_CAUSE_PROXY_CONNECT || error->cause == UN_CAUSE_PROXY_REFUSED) {
        return PROXY;
    }
    if (error->kind == UN_ERR_TLS || error->kind == UN_ERR_CLOCK) {
        return TLS;
    }
    return error->cause == UN_CAUSE_DNS ? DNS : CONNECT;
}

static const un_proxy *proxy_in_use(const un_posix *posix)
{
    const un_proxy *proxy = posix->api.secure ? &posix->https_proxy : &posix->http_proxy;

    return proxy->url.host[0] && !un_proxy_bypassed(proxy->no_proxy, posix->api.host) ? proxy
                                                                                      : NULL;
}

static void report_stages(const un_posix *posix, stage reached)
{
    static const char names[][8] = { "dns", "proxy", "connect", "tls", "server" };
    const un_proxy *proxy = proxy_in_use(posix);
    char words[ANSWERED][320];

    snprintf(words[DNS], sizeof words[0], "%s %s", posix->api.host,
             proxy ? "is for the proxy to resolve" : "resolves");
    snprintf(words[PROXY], sizeof words[0], proxy ? "%s port %u opens a tunnel" : "none is used",
             proxy ? proxy->url.host : "", proxy ? proxy->url.port : 0);
    snprintf(words[CONNECT], sizeof words[0], "port %u answers", posix->api.port);
    snprintf(words[TLS], sizeof words[0], "%s",
             posix->api.secure ? "TLS 1.2; the chain, the name and the dates are verified"
                               : "the URL is http, so nothing is encrypted");
    snprintf(words[SERVER], sizeof words[0], "the service is up");
    for (stage each = DNS; each < ANSWERED; each++) {
        if (each == reached) {
            fail_as_call(names[each], &posix->client);
        } else {
            report(names[each], each > reached || (each == TLS && !posix->api.secure) ? SKIP : OK,
                   each > reached ? "not reached" : words[each], "");
        }
    }
}

static void check_clock(uint32_t server_time)
{
    long long skew = (long long)time(NULL) - server_time;
    long long distance = skew < 0 ? -skew : skew;
    char words[64];

    snprintf(words, sizeof words, "%lld s %s the server's", distance,
             skew < 0 ? "behind" : "ahead of");
    if (!server_time) {
        report("clock", SKIP, "the server did not give its time", "");
    } else if (distance > SKEW_MAX_S) {
        fail("clock", CLI_FAILED, words,
             "Set this machine's clock: it must be right to within 5 minutes.");
    } else {
        report("clock", OK, words, "");
    }
}

static int examine(const cli_action *action)
{
    const cli_credentials *keys = cli_find_credentials(false);
    un_posix *posix = cli_posix(false);
    un_client *client = &posix->client;
    char words[320];
    un_key_info key;

    (void)action;
    if (keys->public_key) {
        snprintf(words, sizeof words, "a pair from %s", keys->origin);
        report("keys", OK, words, "");
    } else {
        fail("keys", CLI_AUTH, "none found", "Set UNSANDBOX_PUBLIC_KEY and UNSANDBOX_SECRET_KEY.");
    }

    /* Unsigned, so that bad keys do not hide a good link. */
    client->config.public_key = NULL;

    bool answered = cli_await(un_health(client)) == UN_OK || client->error.status;

    report_stages(posix, stage_reached(&client->error, answered));
    check_clock(un_server_time(client));
    client->config.public_key = keys->public_key;
    if (!answered || !keys->public_key) {
        report("request", SKIP, "not reached", "");
    } else if (cli_await(un_key_validate(client, &key)) == UN_OK) {
        report("request", OK, "a signed request is accepted, and the key is active", "");
    } else {
        fail_as_call("request", client);
    }
    return status;
}

static const cli_action actions[] = { { "", "", "Check", examine }, { 0 } };

const cli_command cli_doctor_command = {
    "doctor",
    "Check keys, network, TLS and clock",
    actions,
    "un doctor\n",
};
