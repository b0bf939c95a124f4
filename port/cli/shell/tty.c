#include "cli/shell/tty.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "cli/console.h"

static struct termios usual;
static volatile sig_atomic_t is_raw;
static volatile sig_atomic_t has_changed;

void cli_tty_measure(un_terminal *terminal)
{
    struct winsize size;

    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0 ||
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) {
        terminal->columns = size.ws_col;
        terminal->rows = size.ws_row;
    }
}

static void restore_modes(void)
{
    if (is_raw) {
        tcsetattr(STDIN_FILENO, TCSANOW, &usual);
        is_raw = false;
    }
}

static void note_change(int number)
{
    (void)number;
    has_changed = true;
}

void cli_tty_take(void)
{
    const struct sigaction action = { .sa_handler = note_change, .sa_flags = SA_RESTART };

    has_changed = false;
    sigaction(SIGWINCH, &action, NULL);
    sigaction(SIGCONT, &action, NULL);
    if (is_raw || tcgetattr(STDIN_FILENO, &usual) == 0) {
        struct termios raw = usual;

        cli_on_exit(restore_modes);
        is_raw = true;
        cfmakeraw(&raw);
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    }
}

void cli_tty_restore(bool mid_flight)
{
    /* The main screen, all of it scrolling; plain text; a cursor; usual keys, paste and mouse. */
    static const char reset[] = "\033[?1047l\0337\033[r\0338\033[m\033[?25h\033>"
                                "\033[?1;1000;1002;1003;1004;1006;2004l\r\n";

    if (mid_flight && isatty(STDOUT_FILENO)) {
        cli_put(CLI_STDOUT, reset);
    }
    cli_flush();
    restore_modes();
}

bool cli_tty_changed(void)
{
    return has_changed;
}
