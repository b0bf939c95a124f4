/* un paas logs */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/failure.h"
#include "cli/held.h"
#include "cli/home.h"
#include "cli/json_out.h"
#include "cli/text_out.h"

enum {
    SOURCE_WIDTH = 12,
    SINCE_MIN_S = 5
};

static const char cursor_name[] = "paas_log_cursor";

/* A line is held until its source, which is printed first, is known. */
static struct {
    un_log_lines lines;
    const char *source;
    bool labelled;
    un_sink out;
    cli_held text;
} printer;

static bool print_line(void *context)
{
    const char *source = printer.lines.source;

    (void)context;
    if (printer.lines.cut) {
        /* It will come again, whole. */
    } else if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_text_member("source", *source ? source : printer.source);
        cli_json_key("line");
        cli_held_json(&printer.text);
        cli_json_close('}');
    } else {
        if (printer.labelled && *source) {
            size_t start = cli_position();

            cli_put_safe_text(CLI_STDOUT, source);
            cli_pad(start, SOURCE_WIDTH);
        }
        cli_held_play(&printer.text, printer.out);
        printer.out.write(printer.out.context, "\n", 1);
    }
    cli_held_clear(&printer.text);
    if (cli_has(OPT_FOLLOW)) {
        cli_flush(); /* to learn now that the reader has left: the next line may be hours away */
    }
    return !cli_output_failure();
}

static const char *take_source(void)
{
    static char pool[UN_NAME_SIZE];
    cli_option_id chosen = cli_one_of(OPT_ALL, OPT_SOURCE);

    if (chosen == OPT_POOL) {
        snprintf(pool, sizeof pool, "pool/%s", cli_value(OPT_POOL));
        return pool;
    }
    return chosen == OPT_SOURCE ? cli_value(OPT_SOURCE)
                                : cli_options[chosen ? chosen : OPT_ALL].name;
}

static const char *take_since(time_t now)
{
    static char text[24];
    const char *since = cli_value(OPT_SINCE);

    if (since) {
        size_t digits = strspn(since, "0123456789");

        if (!digits || strlen(since) != digits + 1 || !strchr("smhd", since[digits])) {
            cli_die(CLI_USAGE, "--since must be a number and one of s, m, h or d, as in 5m");
        }
    }
    if (since || cli_has(OPT_FOLLOW)) {
        return since;
    }
    cli_read_note(cursor_name, text, sizeof text);

    long long cursor = strtoll(text, NULL, 10);

    if (cursor <= 0) {
        return "5m";
    }
    snprintf(text, sizeof text, "%llds",
             now - cursor < SINCE_MIN_S ? SINCE_MIN_S : now - cursor + 1);
    return text;
}

static int show_logs(const cli_action *action)
{
    time_t now = time(NULL);
    const un_log_query query = { take_source(), take_since(now), cli_value(OPT_GREP),
                                 cli_value(OPT_LEVEL),
                                 cli_number(OPT_LINES, 1, UN_LOG_LINES_MAX, 0) };
    bool follow = cli_has(OPT_FOLLOW);
    char cursor[24];

    (void)action;
    cli_exclusive(OPT_FOLLOW, OPT_LINES);
    cli_choice(OPT_LEVEL, "debug|info|notice|warning|err|crit|alert|emerg");
    printer.lines = (un_log_lines){ .text = { cli_hold, &printer.text }, .done = print_line };
    printer.source = query.source;
    printer.labelled = follow || strcmp(query.source, "all") == 0;
    printer.out = cli_text_sink();
    if (follow) {
        un_err outcome = cli_await(un_logs_follow(cli_client(), &query, &printer.lines));

        /* A signal is how following is meant to end. */
        return outcome == UN_ERR_CANCELLED ? CLI_SIGNALLED + cli_signal()
                                           : cli_report_failure(cli_client(), NULL);
    }
    cli_call(un_logs_fetch(cli_client(), &query, &printer.lines));
    cli_flush();
    snprintf(cursor, sizeof cursor, "%lld\n", (long long)now);
    if (!cli_output_failure()) {
        cli_write_note(cursor_name, cursor);
    }
    return CLI_OK;
}

static const cli_action actions[] = {
    { "logs", "", "Print the platform's logs", show_logs,
      CLI_TAKES(OPT_ALL, OPT_API, OPT_PORTAL, OPT_POOL, OPT_SOURCE, OPT_LINES, OPT_SINCE, OPT_GREP,
                OPT_LEVEL, OPT_FOLLOW) },
    { 0 },
};

const cli_command cli_paas_command = {
    "paas",
    "Read the platform's logs, with a partner key",
    actions,
    "un paas logs --api --since 1h --level warning\n"
    "un paas logs --follow\n",
};
