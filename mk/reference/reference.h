/* What the build makes of the CLI's tables. */
#ifndef REFERENCE_H
#define REFERENCE_H

/* The sections of the manual page that list options and commands. */
void print_manual(void);

/* The rows that the three completion scripts walk, as quoted words on continued lines:
 *
 *     CONTEXT|WORD|NEXT|VALUE|HELP
 *
 * A line starts in the context "un", and the rows of "*" hold in every context. Typing WORD moves
 * to NEXT, if there is one. VALUE says what follows WORD: nothing if it is empty, else "file",
 * "directory", "text", or "=" and the choices. The WORD "#N" stands for operand N, and "#*" for
 * each one that has no row of its own. */
void print_completions(void);

/* The VALUE for a language. */
const char *language_choices(void);

#endif
