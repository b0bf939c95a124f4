#include "cli/client.h"

#include <stdio.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/credentials.h"
#include "cli/failure.h"

/* A signal that lands just before a sleep does not interrupt it, so no sleep is long. */
enum {
    SLEEP_MAX_MS = 500,
    FRAME_MS = 100,
    QUIET_MS = 400,
    BAR_WIDTH = 20
};

static un_posix shared;

void cli_set_up(un_posix *posix, void *work, size_t work_size, bool needs_keys)
{
    const cli_credentials *credentials = cli_find_credentials(needs_keys);
    const un_posix_options options = {
        .public_key = credentials->public_key,
        .secret_key = credentials->secret_key,
        .ca_file = cli_value(OPT_CACERT),
        .work = work,
        .work_size = work_size,
    };

    if (un_posix_init(posix, &options) != UN_OK) {
        cli_die(CLI_USAGE, "%s", posix->problem);
    }
}

un_posix *cli_posix(bool needs_keys)
{
    static char work[65536];

    if (!shared.client.config.platform) {
        cli_set_up(&shared, work, sizeof work, needs_keys);
    }
    return &shared;
}

un_client *cli_client(void)
{
    return &cli_posix(true)->client;
}

uint32_t cli_now_ms(void)
{
    const un_platform *platform = un_posix_platform();

    return platform->now_ms(platform->context);
}

static void show_progress(const un_client *client, uint32_t elapsed_ms)
{
    static const char bar[] = "####################                    ";
    un_progress progress = un_call_progress(client);
    char line[80];

    if (progress.stage == UN_STAGE_SENDING) {
        size_t percent = progress.sent * 100 / progress.total;

        snprintf(line, sizeof line, "Uploading [%.*s] %zu%%", BAR_WIDTH,
                 bar + BAR_WIDTH - percent * BAR_WIDTH / 100, percent);
    } else {
        snprintf(line, sizeof line, "%c %s %us", "|/-\\"[elapsed_ms / FRAME_MS % 4],
                 progress.stage == UN_STAGE_RATE_LIMITED ? "Rate limited; trying again"
                 : progress.stage == UN_STAGE_WAITING    ? "Waiting"
                                                         : "Connecting",
                 elapsed_ms / 1000);
    }
    cli_show_status(line);
}

static un_err drive(un_err result, bool cancellable)
{
    un_client *client = &shared.client;
    bool fancy = !cli_has(OPT_QUIET) && cli_is_fancy();
    size_t position = cli_position();
    uint32_t started_ms = cli_now_ms();
    uint32_t next_frame_ms = QUIET_MS;

    while (result == UN_PENDING) {
        result = cancellable && cli_signal() ? un_cancel(client) : UN_PENDING;
        result = result == UN_PENDING ? un_step(client) : result;
        fancy = fancy && position == cli_position(); /* output is its own sign of life */
        if (fancy && cli_now_ms() - started_ms >= next_frame_ms) {
            next_frame_ms = cli_now_ms() - started_ms + FRAME_MS;
            show_progress(client, next_frame_ms - FRAME_MS);
        }
        if (result == UN_PENDING && client->wanted.timeout_ms) {
            cli_flush();
            un_sleep(client, fancy ? FRAME_MS : SLEEP_MAX_MS);
        }
    }
    cli_show_status("");
    return result;
}

un_err cli_await(un_err started)
{
    return drive(started, true);
}

un_err cli_await_whole(un_err started)
{
    return drive(started, false);
}

void cli_call(un_err started)
{
    if (cli_await(started) != UN_OK) {
        cli_exit(cli_report_failure(&shared.client, NULL));
    }
}
