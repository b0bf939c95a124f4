#include <stdio.h>

#include "cli/exit.h"
#include "reference.h"

/* For its table, which the library has no reason to export. */
#include "api/detect.c" /* NOLINT(bugprone-suspicious-include) */

const char *language_choices(void)
{
    static char text[CLI_COUNT(languages) * UN_ID_SIZE];
    char *end = text;

    for (size_t i = 0; i < CLI_COUNT(languages); i++) {
        end += sprintf(end, "%c%s", i ? ' ' : '=', languages[i].name);
    }
    return text;
}
