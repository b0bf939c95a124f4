/* Registered commands. */
#include <ctype.h>

#include "shell_case.h"

static int say(un_shell_call *call, int stream, const char *text, int code)
{
    CHECK(un_call_print(call, stream, text, strlen(text)) == strlen(text));
    return code;
}

static void define(const char *name, int (*run)(un_shell_call *), bool reads_input)
{
    static un_shell_handler handlers[8];
    static size_t count;

    handlers[count] = (un_shell_handler){ name, run, NULL, reads_input };
    CHECK(un_shell_register(&shell, &handlers[count++]) == UN_OK);
}

static int greet(un_shell_call *call)
{
    say(call, 1, "Hello, ", 0);
    say(call, 1, call->argv[1] ? call->argv[1] : "world", 0);
    return say(call, 1, "!\n", 0);
}

CASE(a_handler_is_called_like_any_command)
{
    define("greet", greet, false);
    PRINTS("Hello, Alice!\n", "greet Alice");
    PRINTS("Hello, world!\n", "greet");
    PRINTS("[Hello, a  'b\n\xff!] Hello, !\n",
           "echo \"[$(greet $'a  \\'b\\n\\xff')]\" $(greet '')");
    PRINTS("Hello, 1!\nHello, 2!\n", "seq 2 | xargs -n1 sh -c 'greet $0'");
    PRINTS("Hello, 1!\nHello, 2!\n", "seq 2 | while read n; do greet $n; done");
    /* Each line is written in one piece, or the callers' writes could mingle in the pipe. */
    PRINTS("12\n", "for n in {1..12}; do echo \"$(greet $n)\" & done | sort -u | wc -l");
    PRINTS("Hello, file!\n", "greet file >f; cat f");
}

static int add(un_shell_call *call)
{
    char text[32];
    char *ends[2];

    if (call->argc < 3) {
        return say(call, 2, "Usage: add <num1> <num2>\n", 1);
    }
    snprintf(text, sizeof text, "%g\n",
             strtod(call->argv[1], ends) + strtod(call->argv[2], ends + 1));
    return *ends[0] || *ends[1] ? say(call, 2, "Error: arguments must be numbers\n", 3)
                                : say(call, 1, text, 0);
}

CASE(a_handler_has_arguments_stderr_and_an_exit_code)
{
    define("add", add, false);
    PRINTS("30\n", "add 10 20");
    EXITS(1, "", "add 10");
    CHECK(holds(&err, "Usage: add <num1> <num2>\n"));
    EXITS(3, "", "add 10 x");
    PRINTS("3\n", "add {1..255}");
    EXITS(126, "", "add {1..256}");
    EXITS(126, "", "add 1 $(printf %0100000d 1)");
    CHECK(strstr(err.data, "too long") != NULL);
}

/* Counts the words of a file, and writes the count to a second if one is named. */
static int wordcount(un_shell_call *call)
{
    static un_shell_task file;
    static un_buffer content;
    static char storage[256];
    static char text[32];
    int words = 0;

    if (call->progress++ == 0) {
        file = (un_shell_task){ call->argv[1], .out = un_buffer_sink(&content, storage, 256) };
        un_call_read(call, &file);
        return UN_SHELL_LATER;
    }
    if (file.outcome != UN_OK) {
        return say(call, 2, strerror(file.exit_code), 1);
    }
    for (char *at = storage; *at; at++) {
        words += *at != ' ' && (at[1] == ' ' || !at[1]);
    }
    snprintf(text, sizeof text, "%d words\n", words);
    if (call->argv[2]) {
        file = (un_shell_task){ call->argv[2], .input = un_text_source(text) };
        un_call_write(call, &file);
    }
    return say(call, 1, text, 0);
}

CASE(a_handler_uses_the_files_of_its_callers_directory)
{
    define("wordcount", wordcount, false);
    CHECK(WRITE("d/essay.txt",
                .input = UN_LITERAL("The quick brown fox jumps over the lazy dog")) == UN_OK);
    PRINTS("9 words\n", "wordcount $PWD/d/essay.txt");
    PRINTS("9 words\n9 words\n", "(cd d; wordcount essay.txt e/count) && cat d/e/count");
    EXITS(1, "", "wordcount essay.txt");
    CHECK(holds(&err, "No such file or directory"));
}

/* A filter in fixed memory: `progress` is how much of the piece that it holds is written. */
static int upper(un_shell_call *call)
{
    static un_shell_task input;
    static un_buffer piece;
    static char storage[4097];

    if (call->progress == 0) {
        call->progress = 1 + piece.size;
    } else if (piece.size == 0) {
        return 0;
    }
    for (size_t i = 0; i < piece.size; i++) {
        storage[i] = (char)toupper(storage[i]);
    }
    call->progress +=
        un_call_print(call, 1, storage + call->progress - 1, piece.size + 1 - call->progress);
    if (call->progress == 1 + piece.size) {
        input = (un_shell_task){ .out = un_buffer_sink(&piece, storage, 4097), .limit = 4096 };
        un_call_read(call, &input);
        call->progress = 1;
    }
    return UN_SHELL_LATER;
}

CASE(handlers_join_in_a_pipeline)
{
    define("to-upper", upper, true);
    define("greet", greet, false);
    PRINTS("HELLO, YOU!\n", "greet you | to-upper | to-upper | cat");
    PRINTS("", "to-upper");
    PRINTS("FROM STDIN", "to-upper", .input = UN_LITERAL("from stdin"));
    PRINTS("", "seq -f a%g 60000 | to-upper | to-upper | cmp - <(seq -f A%g 60000)");
}

static int abandonments;

static int endless(un_shell_call *call)
{
    abandonments += call->abandoned;
    if (call->argc == 1) {
        un_call_print(call, 1, "y\n", 2);
    }
    return UN_SHELL_LATER;
}

CASE(a_handler_learns_that_its_caller_is_gone)
{
    define("endless", endless, false);
    PRINTS("y\n", "endless | head -1");
    CHECK(abandonments == 1);
    START(un_shell_run, "endless");
    STEP_UNTIL(out.size);
    un_shell_abort(&shell, &task);
    CHECK(un_wait(client, UN_PENDING) == UN_ERR_CANCELLED && abandonments == 2);
    START(un_shell_run, "endless");
    STEP_UNTIL(out.size);
    un_shell_close(&shell);
    CHECK(task.outcome == UN_ERR_OUTCOME_UNKNOWN && abandonments == 3);
}

static int wait_a_while(un_shell_call *call)
{
    return call->progress++ < 5 ? UN_SHELL_LATER : 42;
}

CASE(a_handler_can_wait_and_outlives_the_shell)
{
    define("slow", wait_a_while, false);
    EXITS(42, "", "slow");
    CHECK(RUN("exit") == UN_ERR_SHELL);
    EXITS(42, "", "slow");
}

static int rings;

static int ring(un_shell_call *call)
{
    (void)call;
    rings++;
    return 0;
}

CASE(a_listening_shell_serves_background_jobs)
{
    define("ring", ring, false);
    PRINTS("", "(sleep 0.1; ring; ring) &");
    CHECK(un_shell_listen(&shell) == UN_PENDING);
    STEP_UNTIL(rings == 2);
    PRINTS("", "wait");
    CHECK(un_shell_listen(&shell) == UN_PENDING);
    CHECK(un_wait(client, un_cancel(client)) == UN_ERR_CANCELLED);
    PRINTS("", "ring");
}

CASE(bad_names_are_refused)
{
    static const char *const names[] = {
        "", "../x", "a b", "-a", ".socket", "ring", NULL, "a23456789012345678901234567890123"
    };

    define("ring", ring, false);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        un_shell_handler handler = { names[i], ring };

        CHECK(un_shell_register(&shell, &handler) == UN_ERR_ARGUMENT);
    }
}

int main(int argc, char **argv)
{
    return run_case(argc, argv);
}
