#include <fcntl.h>
#include <un/config.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/help.h"

/* If one of the standard three is closed, the next socket would become it and get our output. The
 * directory that fills its place can be neither read nor written. */
static void reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            open("/", O_PATH);
        }
    }
}

int main(int argc, char **argv)
{
    reserve_standard_descriptors();
    cli_catch_signals();

    const cli_action *action = cli_parse(argc, argv);

    if (action) {
        cli_exit(action->run(action));
    }
    if (cli_has(OPT_HELP)) {
        cli_print_help(cli_chosen_command());
    } else {
        cli_put(CLI_STDOUT,
                "un " UN_VERSION " (BearSSL " UN_BEARSSL_VERSION ", jsmn " UN_JSMN_VERSION ")\n");
    }
    cli_exit(CLI_OK);
}
