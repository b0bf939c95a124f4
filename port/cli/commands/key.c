/* un key */
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/failure.h"
#include "cli/json_out.h"
#include "cli/record.h"
#include "cli/rotation.h"

static const char key_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";

typedef struct {
    un_key_info info;
    char public_key[256];
    int64_t expires_at;
} key_view;

static void as_time_left(const void *value, bool json)
{
    long long minutes = (*(const int64_t *)value - time(NULL)) / 60;
    char text[64];

    if (minutes >= 0) {
        snprintf(text, sizeof text, "%lldd %lldh %lldm", minutes / 1440, minutes / 60 % 24,
                 minutes % 60);
        cli_as_text(text, json);
    }
}

static const cli_field valid_fields[] = {
    CLI_FIELD("valid", cli_as_bool, key_view, info.valid, NULL),
    CLI_FIELD("public_key", cli_as_text, key_view, public_key, "Public Key"),
    CLI_FIELD("billing", cli_as_text, key_view, info.billing, "Billing"),
    CLI_FIELD("concurrency", cli_as_number, key_view, info.concurrency, "Concurrency"),
    CLI_FIELD("rate_per_minute", cli_as_number, key_view, info.rate_per_minute, "Rate Per Minute"),
    CLI_FIELD("burst", cli_as_number, key_view, info.burst, "Burst"),
    CLI_FIELD("credit_balance_usd", cli_as_text, key_view, info.credit_usd, "Credit"),
    CLI_FIELD("status", cli_as_text, key_view, info.status, "Status"),
    CLI_FIELD("expires_at", cli_as_iso_time, key_view, expires_at, "Expires"),
    CLI_FIELD(NULL, as_time_left, key_view, expires_at, "Time Remaining"),
    { 0 },
};

static const cli_field refused_fields[] = {
    CLI_FIELD("valid", cli_as_bool, key_view, info.valid, NULL),
    CLI_FIELD("public_key", cli_as_text, key_view, public_key, "Public Key"),
    CLI_FIELD("reason", cli_as_text, key_view, info.reason, "Reason"),
    { 0 },
};

static const char *verdict(const un_key_info *info)
{
    if (info->valid) {
        return "Valid";
    }
    if (strcasestr(info->reason, "expired")) {
        return "Expired";
    }
    return strcasestr(info->reason, "suspended") ? "Suspended" : "Invalid";
}

static int check_key(const cli_action *action)
{
    un_client *client = cli_client();
    key_view view;
    un_err result = cli_await(un_key_validate(client, &view.info));

    (void)action;
    if (result == UN_OK || result == UN_ERR_AUTH) {
        snprintf(view.public_key, sizeof view.public_key, "%s", client->config.public_key);
        view.expires_at = view.info.valid_through_ms / 1000;
        if (!cli_has(OPT_JSON)) {
            cli_print_line("%s", verdict(&view.info));
        }
        cli_print_record(view.info.valid ? valid_fields : refused_fields, &view);
    }
    return result == UN_OK ? CLI_OK : cli_report_failure(client, NULL);
}

static int buy_credit(const cli_action *action)
{
    const un_posix *posix = cli_posix(true);
    const un_url *portal = &posix->portal;
    bool ipv6 = strchr(portal->host, ':');
    const char *key = posix->client.config.public_key;
    char url[1024];

    (void)action;
    if (strstr(key, "unsb-sk-") || key[strspn(key, key_characters)]) {
        cli_die(CLI_USAGE, "the public key is not of the form unsb-pk-...");
    }

    unsigned port = portal->port == (portal->secure ? 443 : 80) ? 0 : portal->port;

    snprintf(url, sizeof url, "http%s://%s%s%s%s%.0u%s/buy-credit?key=%s",
             portal->secure ? "s" : "", ipv6 ? "[" : "", portal->host, ipv6 ? "]" : "",
             port ? ":" : "", port, portal->path, key);
    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_text_member("url", url);
        cli_json_close('}');
    } else {
        cli_print_line("%s", url);
    }
    cli_flush();
    if (isatty(STDOUT_FILENO) && _Fork() == 0) {
        char opener[] = "xdg-open";

        execvp(opener, (char *[]){ opener, url, NULL });
        _exit(CLI_FAILED);
    }
    return CLI_OK;
}

static const cli_action actions[] = {
    { "", "", "Check the key, and show its limits", check_key },
    { "--rotate", "", "Replace the secret key, in accounts.csv too", cli_rotate_key,
      CLI_TAKES(OPT_OTP) },
    { "--buy-credit", "", "Show and open the page for buying credit", buy_credit },
    { 0 },
};

const cli_command cli_key_command = {
    "key",
    "Check, rotate or top up the API key",
    actions,
    "un key\n"
    "un key --account 1 --json\n"
    "un key --rotate --otp 123456\n",
};
