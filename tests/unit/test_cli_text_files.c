/* The .env and accounts.csv parsers, on files as people save them. */
#include <stdlib.h>

#include "cli/accounts.h"
#include "cli/dotenv.h"
#include "support/unit.h"

#define BOM "\xef\xbb\xbf"
#define FIRST "unsb-pk-a,unsb-sk-a"
#define SECOND "unsb-pk-b,unsb-sk-b"

typedef struct {
    const char *name, *text;
    const char *wanted; /* what was read, or "line N" for a problem there */
} sample;

typedef cli_problem parser(char *text, FILE *out);

static const sample env_samples[] = {
    { "empty", "", "" },
    { "only comments", "# A=1\n\n \t\n  #", "" },
    { "clean", "A=1\nb_2=two words\n", "A[1]b_2[two words]" },
    { "BOM, CRLF, no last newline", BOM "A=1\r\n\r\nB=2", "A[1]B[2]" },
    { "CR alone, and doubled", "A=1\rB=2\r\r\nC=3\r", "A[1]B[2]C[3]" },
    { "blanks", " \tA \t= \t1 \t\n", "A[1]" },
    { "export", "export A=1\nexport\t B=2\nexport=3\nexport =4\nexported=5",
      "A[1]B[2]export[3]export[4]exported[5]" },
    { "empty values", "A=\nB= \nC=''\nD=\"\"\nE= # note\nF=", "A[]B[]C[]D[]E[]F[]" },
    { "= and # in a value", "A=x=y==\nB=#1\nC=a#b # note", "A[x=y==]B[#1]C[a#b]" },
    { "no expansion", "A=$B ${C} `d` \\n\nB=\"$A\"", "A[$B ${C} `d` \\n]B[$A]" },
    { "quotes inside", "A=it's \"so\"", "A[it's \"so\"]" },
    { "single quotes", "A=' a\\n\"#\\' # note", "A[ a\\n\"#\\]" },
    { "double quotes", "A=\"\\n\\r\\t\\\"\\\\\\$\\d'\"", "A[\n\r\t\"\\$\\d']" },
    { "several lines", "A=\"1\r\n# 2\r\n\"\r\nB='3\n4'", "A[1\n# 2\n]B[3\n4]" },
    { "UTF-8", "A=\xc3\xa9\xf0\x9f\x98\x80", "A[\xc3\xa9\xf0\x9f\x98\x80]" },
    { "Latin-1 in a comment", "# caf\xe9\nA=1", "A[1]" },
    { "Latin-1 in a value", "A=1\nB=caf\xe9", "line 2" },
    { "no =", "A=1\r\n\r\nsecret\r\n", "line 3" },
    { "no name", "=secret", "line 1" },
    { "digit first", "1A=secret", "line 1" },
    { "space in the name", "set A=secret", "line 1" },
    { "YAML", "A: secret", "line 1" },
    { "export alone", "export A\n", "line 1" },
    { "unclosed quote", "A=1\nB=\"secret\nC=3\n", "line 2" },
    { "escaped last quote", "A=\"secret\\\"", "line 1" },
    { "text after the quote", "A='it's'", "line 1" },
    { "curly quote", "A=\xe2\x80\x9csecret\xe2\x80\x9d", "line 1" },
    { "after several lines", "A='1\n2\n3'\nsecret", "line 4" },
    { "UTF-16", "\xff\xfe\x41\x41", "line 0" },
};

/* Each is asked for account 1. */
static const sample account_samples[] = {
    { "clean", FIRST "\n" SECOND "\n", SECOND },
    { "labels", FIRST ",home\n" SECOND ",work, old\n", SECOND },
    { "BOM, CRLF, no last newline", BOM FIRST "\r\n" SECOND, SECOND },
    { "header, title, blanks", "My keys\npublic,secret\n\n,,\n" FIRST "\n \n" SECOND, SECOND },
    { "comments", "# " SECOND "\n" FIRST "\n  #" FIRST "\n\"# " FIRST "\"\n" SECOND, SECOND },
    { "quotes and spaces", FIRST "\n \"unsb-pk-b\" , 'unsb-sk-b' \n", SECOND },
    { "other separators", "unsb-pk-a;unsb-sk-a\nunsb-pk-b\tunsb-sk-b", SECOND },
    { "other columns", FIRST "\n2,unsb-sk-b,work,unsb-pk-b", SECOND },
    { "pasted", FIRST "\n\xe2\x80\x9cunsb-pk-b\xe2\x80\x9d,\xc2\xa0unsb-sk-b", SECOND },
    { "damage further on", FIRST "\n" SECOND "\nunsb-pk-c", SECOND },
    { "empty", "", "0 accounts" },
    { "too few", "public,secret\n" FIRST "\n", "1 accounts" },
    { "no secret", FIRST "\n\nunsb-pk-b,\n", "line 3" },
    { "no public key", FIRST "\nunsb-sk-b", "line 2" },
    { "damage on the way", "unsb-pk-a,UNSB-SK-A\n" FIRST "\n" SECOND, "line 1" },
    { "joined lines", FIRST "," SECOND "\n" SECOND, "line 1" },
    { "a prefix alone", FIRST "\nunsb-pk-b,unsb-sk-", "line 2" },
};

static cli_problem read_env(char *text, FILE *out)
{
    cli_dotenv reader = { .at = text };
    un_variable variable;

    while (cli_dotenv_next(&reader, &variable)) {
        fprintf(out, "%s[%s]", variable.name, variable.value);
    }
    return reader.problem;
}

static cli_problem read_account(char *text, FILE *out)
{
    cli_account account;
    cli_problem problem = cli_find_account(text, 1, &account);

    if (!problem.words && account.public_key) {
        fprintf(out, "%s,%s", account.public_key, account.secret_key);
    } else {
        fprintf(out, "%u accounts", account.count);
    }
    return problem;
}

/* The copy has no byte to spare, so that the sanitizer sees any read past its end. */
static const char *outcome(parser *parse, const char *text, size_t size)
{
    static char found[256];
    char *copy = calloc(size + 1, 1);
    FILE *out = fmemopen(found, sizeof found, "w");

    found[0] = '\0';
    if (!copy || !out) {
        abort();
    }

    cli_problem problem = cli_normalize_text(memcpy(copy, text, size), size);

    problem = problem.words ? problem : parse(copy, out);
    fclose(out);
    free(copy);
    if (problem.words) {
        snprintf(found, sizeof found, "line %u", problem.line);
    }
    return found;
}

/* Each is also cut short at every byte, as an interrupted save would leave it. */
static void check_samples(parser *parse, const sample *samples, size_t count)
{
    for (const sample *row = samples; row < samples + count; row++) {
        const char *found = "";

        for (size_t size = 0; size <= strlen(row->text); size++) {
            found = outcome(parse, row->text, size);
        }
        CHECK(strcmp(found, row->wanted) == 0, "%s: got \"%s\"", row->name, found);
    }
}

TEST(env_files)
{
    check_samples(read_env, env_samples, sizeof env_samples / sizeof *env_samples);
}

TEST(account_files)
{
    check_samples(read_account, account_samples, sizeof account_samples / sizeof *account_samples);
}

TEST(a_nul_does_not_hide_the_rest)
{
    static const char text[] = "A=1\nB=2\0\nC=3\n";

    assert_string_equal(outcome(read_env, text, sizeof text - 1), "line 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(env_files),
        cmocka_unit_test(account_files),
        cmocka_unit_test(a_nul_does_not_hide_the_rest),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
