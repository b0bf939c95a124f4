#include "cli/shell/interact.h"

#include <poll.h>
#include <unistd.h>

#include "cli/client.h"
#include "cli/console.h"
#include "cli/failure.h"
#include "cli/message.h"
#include "cli/shell/live.h"
#include "cli/shell/tty.h"

enum {
    END_OF_FILE = 4, /* Ctrl-D */
    QUIET_MS = 250,
    LEAVE_MS = 1000,
    RECONNECT_PAUSE_MS = 500,
    RECONNECT_MS = 120000
};

static struct {
    un_terminal terminal;
    bool persistent;
    bool is_shown; /* the link has been open */
    bool has_spoken, input_ended, mid_line;
    uint32_t active_ms; /* when bytes last passed */
} view;

static bool show(void *context, const void *data, size_t size)
{
    (void)context;
    view.has_spoken = true;
    view.active_ms = cli_now_ms();
    return cli_write(CLI_STDOUT, data, size);
}

static bool has_been_quiet_for(uint32_t ms)
{
    return view.input_ended && view.has_spoken && cli_now_ms() - view.active_ms >= ms;
}

/* A terminal has no end of input but Ctrl-D, which counts only at the start of a line, ends one
 * reader only, and is lost if it comes before a line editor starts. So it is repeated. */
static size_t type(void *context, void *buffer, size_t size)
{
    char *keys = buffer;

    (void)context;
    if (!view.is_shown || cli_tty_changed()) {
        view.is_shown = true;
        cli_tty_take();
        cli_tty_measure(&view.terminal);
        cli_client()->wanted.timeout_ms = 0;
        return 0;
    }

    ptrdiff_t count = view.input_ended ? 0 : cli_read_live(STDIN_FILENO, keys, size);

    if (count == UN_SHELL_LATER) {
        return 0;
    }
    if (count <= 0) {
        view.input_ended = true;
        if (!view.mid_line && (view.persistent || !has_been_quiet_for(QUIET_MS))) {
            return 0;
        }
        keys[0] = view.mid_line ? '\n' : END_OF_FILE;
        count = 1;
    }
    view.mid_line = !view.input_ended && keys[count - 1] != '\n' && !isatty(STDIN_FILENO);
    view.active_ms = cli_now_ms();
    return (size_t)count;
}

static bool is_heeded(void)
{
    /* While the link has no room, a change of the window has to wait. */
    return !cli_signal() && !cli_output_failure() &&
           !(cli_tty_changed() && cli_client()->wanted.events == UN_WANT_READ && view.is_shown);
}

static un_err converse(const char *id)
{
    un_client *client = cli_client();
    un_err outcome = un_terminal_open(client, id, &view.terminal);

    view.is_shown = false;
    cli_tty_measure(&view.terminal);
    /* A size that is then corrected makes a multiplexer repaint. A key would do it too, but Enter
     * would run a line that was left half typed. */
    if (view.persistent && view.terminal.columns) {
        view.terminal.columns++;
    }
    while (outcome == UN_PENDING) {
        if (cli_signal() || cli_output_failure() ||
            (view.persistent && has_been_quiet_for(LEAVE_MS))) {
            un_cancel(client);
        }
        outcome = un_step(client);
        if (outcome == UN_PENDING) {
            cli_sleep_live(view.input_ended ? QUIET_MS / 4 : UINT32_MAX, is_heeded);
        }
    }
    cli_tty_restore(view.is_shown && outcome != UN_OK);
    return outcome;
}

static bool may_heal(const un_error *error)
{
    return !cli_signal() &&
           (error->kind == UN_ERR_NETWORK || error->kind == UN_ERR_TIMEOUT || error->status >= 500);
}

int cli_interact(const char *id, bool persistent, bool *exited)
{
    const un_client *client = cli_client();

    view.terminal.output.write = show;
    view.terminal.input = type;
    view.persistent = persistent;

    un_err outcome = converse(id);
    /* Piped bytes that were on their way would go missing unseen. */
    bool reconnects = persistent && view.is_shown && isatty(STDIN_FILENO);

    for (uint32_t lost_ms = 0; reconnects && may_heal(&client->error);) {
        if (view.is_shown) {
            cli_warn("The link is lost; attaching again. Ctrl-C gives up.");
            cli_flush();
            lost_ms = cli_now_ms();
        } else if (cli_now_ms() - lost_ms > RECONNECT_MS) {
            break;
        }
        poll(NULL, 0, RECONNECT_PAUSE_MS);
        outcome = converse(id);
    }
    *exited = view.terminal.state == UN_TERMINAL_EXITED;
    if (cli_signal()) {
        return CLI_SIGNALLED + cli_signal();
    }
    return outcome == UN_OK || outcome == UN_ERR_CANCELLED ? CLI_OK
                                                           : cli_report_failure(client, NULL);
}
