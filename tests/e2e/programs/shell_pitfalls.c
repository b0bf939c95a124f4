/* What goes wrong with a stateful shell behind a terminal. */
#include "shell_case.h"

static char noise[700000];

static un_source every_byte(size_t size)
{
    for (size_t i = 0; i < size; i++) {
        noise[i] = (char)(i + i / 256);
    }
    return (un_source){ noise, size };
}

CASE(no_byte_is_added_or_dropped)
{
    PRINTS("no newline", "printf 'no newline'");
    PRINTS("a\r\nb\n\n", "printf 'a\\r\\nb\\n\\n'");
    CHECK(RUN("printf 'E\\0\\0\\0\\0go\\1{\"type\":\"exit\"}'; false") == UN_OK);
    CHECK(task.exit_code == 1 && out.size == 23 && memcmp(out.data, "E\0\0\0\0go\1{", 9) == 0);
}

CASE(the_text_is_data)
{
    PRINTS("a $b\n", "cat <<'END'\na $b\nEND");
    PRINTS("", "true &");
    PRINTS("x\n", "echo x # comment }");
    PRINTS("hi!x\n", "echo hi!x");
    PRINTS("\3\4\32\177", "printf '\3\4\32\177'");
    PRINTS("", "kept=yes");
    EXITS(2, "", "echo 'unclosed");
    CHECK(strstr(err.data, "unexpected EOF") != NULL);
    EXITS(2, "", "if then )");
    CHECK(RUN("echo ${missing?}") == UN_OK && task.exit_code != 0);
    PRINTS("yes\n", "echo $kept");
    CHECK(RUN("set -x") == UN_OK && RUN("true") == UN_OK && holds(&err, "++ true\n"));
}

CASE(stdin_is_the_callers_and_then_ends)
{
    PRINTS("", "cat");
    EXITS(1, "", "read line");
    PRINTS("one\n", "read line; echo $line", .input = UN_LITERAL("one\necho two\n"));
    PRINTS("", "cat");
    for (int i = 0; i < 3; i++) {
        PRINTS("", "true", .input = every_byte(sizeof noise));
    }
    PRINTS("700000\n", "sleep 0.1; wc -c", .input = every_byte(sizeof noise));
}

CASE(long_commands_and_binary_stdin_pass_whole)
{
    CHECK(RUN("cat", .input = every_byte(sizeof noise)) == UN_OK);
    CHECK(out.size == sizeof noise && memcmp(out.data, noise, sizeof noise) == 0);
    memset(noise, 'x', sizeof noise);
    memcpy(noise, "a=", 2);
    noise[sizeof noise - 1] = '\0';
    PRINTS("", noise);
    PRINTS("699997\n", "echo ${#a}");
}

CASE(a_background_job_neither_holds_up_nor_joins_a_command)
{
    PRINTS("", "sleep 600 &");
    PRINTS("", "mkfifo go; { read <go; seq 100000; echo late >&2; echo >go; } &");
    PRINTS("mine\n", "echo >go; read <go; echo mine");
}

CASE(the_end_of_the_shell_is_told_and_another_starts)
{
    static const struct {
        const char *text;
        int code;
    } endings[] = { { "exit 3", 3 },
                    { "exit", 0 },
                    { "exec sh -c 'exit 5'", 5 },
                    { "set -e; false", 1 },
                    { "kill -9 $$", 137 } };

    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        un_shell_task ending = { endings[i].text };

        PRINTS("", "cd /usr; kept=yes");
        un_shell_run(&shell, &ending);
        CHECK(RUN("touch ~/ran") == UN_ERR_SHELL && task.exit_code == -1);
        CHECK(ending.cause == UN_CAUSE_SHELL_ENDED && ending.exit_code == endings[i].code);
        CHECK(strcmp(shell.cwd, "/usr") != 0);
        PRINTS("lost\n", "[ -e ~/ran ] || echo ${kept-lost}");
    }
}

CASE(a_shell_that_died_while_idle_runs_nothing)
{
    PRINTS("", "(sleep 0.05; kill -9 $$; while kill -0 $$; do :; done; touch dead) 2>&- &");
    while (READ("dead") != UN_OK) {
    }
    CHECK(RUN("echo ran") == UN_ERR_SHELL && task.exit_code == -1 && !out.size);
    PRINTS("ran\n", "echo ran");
}

static void abort_once_started(const char *text, un_source input)
{
    START(un_shell_run, text, .input = input);
    STEP_UNTIL(out.size);
    un_shell_abort(&shell, &task);
    un_wait(client, UN_PENDING);
    CHECK(task.exit_code == 130 && out.data[0] == 'y');
}

CASE(an_abort_keeps_state_and_older_jobs)
{
    static const char *const shapes[] = {
        "echo y; sleep 100; kept=no",
        "yes",
        "echo y; yes >&2",
        "echo y; while :; do :; done",
        "f() { echo y; while sleep 100; do :; done; }; f; kept=no",
        "echo y; sleep 100 | sleep 100 | cat",
        "echo y; x=$(sleep 100); kept=no",
        "sleep 100 & setsid sleep 100 & (sleep 100 &); echo y; wait; kept=no",
        "sh -c 'trap \"\" INT TERM; echo y; sleep 100'; kept=no",
        "sh -c 'echo y; kill -STOP $$'; kept=no",
        "echo y; read <hang; kept=no",
        "trap '' INT; echo y; sleep 100; kept=no",
    };

    PRINTS("", "mkfifo hang; kept=yes; sleep 600 & older=$!");
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        abort_once_started(shapes[i], every_byte(i % 2 ? 0 : sizeof noise));
        CHECK(task.outcome == UN_ERR_CANCELLED);
        PRINTS("yes\n", "read -a jobs </proc/$$/task/$$/children; read -a top "
                        "</proc/$PPID/task/$PPID/children; [ \"${jobs[*]} ${top[*]}\" = "
                        "\"$older $$\" ] && echo $kept");
    }
}

CASE(aborts_that_race_with_the_start_lose_nothing)
{
    PRINTS("", "kept=yes");
    for (unsigned i = 0; i < 120; i++) {
        un_err outcome = START(un_shell_run, i % 2 ? "sleep 100" : "/bin/echo done");

        for (unsigned steps = i % 10 * 8; steps && outcome == UN_PENDING; steps--) {
            outcome = un_step(client);
        }
        un_shell_abort(&shell, &task);
        outcome = un_wait(client, outcome);
        CHECK(outcome == UN_ERR_CANCELLED || (outcome == UN_OK && holds(&out, "done\n")));
        PRINTS("yes\n", "echo $kept");
    }
}

CASE(a_shell_that_cannot_be_stopped_is_replaced)
{
    abort_once_started("trap '' 64; echo y; while :; do :; done", every_byte(0));
    CHECK(task.outcome == UN_ERR_SHELL && client->error.kind == UN_ERR_SHELL);
    PRINTS("new\n", "echo new");
}

CASE(a_timeout_keeps_the_output_so_far)
{
    un_shell_task slow = { "sleep 0.3" };

    un_shell_run(&shell, &slow);
    CHECK(RUN("a=1; echo so far; sleep 100", .timeout_ms = 1500) == UN_ERR_TIMEOUT);
    CHECK(slow.outcome == UN_OK && holds(&out, "so far\n"));
    PRINTS("1\n", "echo $a");
}

CASE(a_directory_and_variables_are_gone_after_any_ending)
{
    const un_variable env = { "ONCE", "1" };

    PRINTS("", "cd /tmp; cd /usr");
    EXITS(1, "", "cd /; set_here=1; false", .cwd = "/etc", .env = &env, .env_count = 1);
    PRINTS("/usr /tmp 1 \n", "echo $PWD $OLDPWD $set_here \"$ONCE\"");
    START(un_shell_run, "echo y; sleep 100", .cwd = "/etc", .env = &env, .env_count = 1);
    STEP_UNTIL(out.size);
    CHECK(un_wait(client, un_cancel(client)) == UN_ERR_CANCELLED);
    PRINTS("/usr /tmp \n", "echo $PWD $OLDPWD \"$ONCE\"");
    EXITS(1, "", "echo ran", .cwd = "/no such'dir");
    CHECK(strstr(err.data, "/no such'dir: No such file") != NULL);
}

static bool refuse(void *context, const void *data, size_t size)
{
    (void)context, (void)data, (void)size;
    return false;
}

static ptrdiff_t fail_to_read(void *context, size_t offset, void *buffer, size_t size)
{
    (void)context, (void)offset, (void)buffer, (void)size;
    return -1;
}

CASE(a_failed_sink_or_source_stops_the_command)
{
    CHECK(RUN("yes", .out.write = refuse) == UN_ERR_LOCAL && task.cause == UN_CAUSE_SINK);
    CHECK(RUN("echo once", .out.write = refuse) == UN_ERR_LOCAL);
    CHECK(RUN("cat && touch whole", .input.read = fail_to_read) == UN_ERR_LOCAL);
    EXITS(1, "", "[ -e whole ]");
}

CASE(a_closed_link_is_never_a_success)
{
    un_shell_task killer = { "kill -9 $PPID; sleep 100" };

    un_shell_run(&shell, &killer);
    CHECK(RUN("true") == UN_ERR_OUTCOME_UNKNOWN && client->error.may_have_run);
    CHECK(killer.outcome == UN_ERR_OUTCOME_UNKNOWN && task.outcome == UN_ERR_NETWORK);
    CHECK(killer.exit_code == -1 && RUN("true") == UN_ERR_NETWORK);
}

int main(int argc, char **argv)
{
    return run_case(argc, argv);
}
