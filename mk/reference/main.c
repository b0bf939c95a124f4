/* Usage: reference <TEMPLATE >FILE
 * Copies a template, with what the CLI's tables say in place of the lines that ask for it. */
#include <stdio.h>
#include <string.h>
#include <un/config.h>

#include "reference.h"

int main(void)
{
    char line[1024];

    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "@TITLE@")) {
            puts(".TH UN 1 \"\" \"un " UN_VERSION "\" \"User Commands\"");
        } else if (strstr(line, "@MANUAL@")) {
            print_manual();
        } else if (strstr(line, "@ROWS@")) {
            print_completions();
        } else {
            fputs(line, stdout);
        }
    }
    return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin);
}
