/* What users do with the commands API from day to day. */
#include "shell_case.h"

CASE(a_command_gives_its_output_and_exit_code)
{
    PRINTS("hello\n", "echo hello");
    PRINTS("", "true");
    PRINTS("", "");
    EXITS(1, "", "false");
    EXITS(127, "", "nonexistent_cmd");
    CHECK(holds(&err, "bash: nonexistent_cmd: command not found\n"));
    EXITS(255, "o", "printf o; printf e >&2; (exit 255)");
    CHECK(holds(&err, "e"));
}

CASE(state_persists)
{
    PRINTS("", "cd /usr");
    PRINTS("/usr\n", "pwd");
    CHECK(strcmp(shell.cwd, "/usr") == 0);
    PRINTS("", "export FOO=bar; plain=1; twice() { echo $1$1; }; umask 077");
    PRINTS("bar\n", "echo $FOO");
    PRINTS("11\n0077\nbar\n", "twice $plain; umask; sh -c 'echo $FOO'");
}

CASE(commands_chain_and_pipe)
{
    PRINTS("first\nsecond\n", "echo first && echo second");
    PRINTS("fallback\n", "false || echo fallback");
    PRINTS("a\nb\n", "echo a ; echo b");
    PRINTS("hello\n", "echo hello | cat | grep hello");
    PRINTS("2\n", "touch a.txt b.txt c.md; ls | grep .txt | wc -l");
    PRINTS("y\n", "yes | head -1");
}

CASE(redirects_make_files)
{
    PRINTS("", "echo content > output.txt");
    PRINTS("", "echo more >> output.txt");
    CHECK(READ("output.txt") == UN_OK && holds(&out, "content\nmore\n"));
}

CASE(variables_expand)
{
    PRINTS("same\n", "[ \"$(echo $HOME)\" = \"$(cd; pwd)\" ] && echo same");
    PRINTS("fallback\n", "echo ${MISSING:-fallback}");
    PRINTS("Current dir: /usr\n", "cd /usr; echo \"Current dir: $(pwd)\"");
    PRINTS("none!\n", "echo \"${LC_CTYPE-none}!\"");
}

CASE(sinks_stream_and_capture)
{
    char storage[2][64];
    un_buffer streamed;
    un_buffer captured;
    un_sink pair[] = { un_buffer_sink(&streamed, storage[0], 64),
                       un_buffer_sink(&captured, storage[1], 8) };

    CHECK(RUN("echo line1 && echo line2", .out = un_tee_sink(pair)) == UN_OK);
    CHECK(holds(&streamed, "line1\nline2\n") && captured.truncated && captured.total == 12);
    pair[0] = un_buffer_sink(&streamed, storage[0], 64);
    pair[1] = un_buffer_sink(&captured, storage[1], 64);
    EXITS(127, "", "nonexistent_cmd", .err = un_tee_sink(pair));
    CHECK(strstr(streamed.data, "command not found") && holds(&captured, streamed.data));
}

static ptrdiff_t answer_prompt(void *context, size_t offset, void *buffer, size_t size)
{
    (void)context, (void)size;
    if (!holds(&out, "name? ")) {
        return UN_SHELL_LATER;
    }
    memcpy(buffer, "Al\n", 4);
    return offset ? 0 : 3;
}

CASE(output_and_input_are_live)
{
    PRINTS("name? hi Al\n", "printf 'name? '; read n; echo hi $n", .input.read = answer_prompt);
}

CASE(stdin_comes_from_a_source)
{
    PRINTS("Hello from stdin\n", "cat", .input = UN_LITERAL("Hello from stdin\n"));
    PRINTS("", "cat > input.txt", .input = UN_LITERAL("File content\n"));
    CHECK(READ("input.txt") == UN_OK && holds(&out, "File content\n"));
}

CASE(a_directory_and_variables_serve_one_command)
{
    const un_variable env[] = { { "MY_VAR", "custom-value" }, { "ODD", "a'b \"$c\\\n!d=\xff" } };

    PRINTS("", "cd /usr");
    PRINTS("/tmp\n", "pwd", .cwd = "/tmp");
    PRINTS("/usr/lib\n", "pwd", .cwd = "lib");
    CHECK(strcmp(shell.cwd, "/usr") == 0);
    PRINTS("custom-value\n", "echo $MY_VAR", .env = env, .env_count = 1);
    PRINTS("a'b \"$c\\\n!d=\xff\n", "printenv ODD", .env = env, .env_count = 2);
    PRINTS("\n", "echo $MY_VAR$ODD");
}

CASE(a_timeout_stops_a_command)
{
    CHECK(RUN("sleep 100", .timeout_ms = 100) == UN_ERR_TIMEOUT && task.exit_code == 130);
    PRINTS("in time\n", "echo in time", .timeout_ms = 60000);
}

CASE(an_abort_gives_130)
{
    START(un_shell_run, "echo started; sleep 100");
    STEP_UNTIL(out.size);
    un_shell_abort(&shell, &task);
    CHECK(un_wait(client, UN_PENDING) == UN_ERR_CANCELLED && task.exit_code == 130);

    START(un_shell_run, "echo started; sleep 100");
    STEP_UNTIL(out.size);
    CHECK(un_wait(client, un_cancel(client)) == UN_ERR_CANCELLED && task.exit_code == 130);
    PRINTS("next\n", "echo next");
}

static char order[8];

static void note(un_shell_task *ended)
{
    strncat(order, ended->context, 1);
}

CASE(commands_wait_their_turn)
{
    un_shell_task queued[] = {
        { "sleep 0.1; a=1", .done = note, .context = "1" },
        { "a=${a}2", .done = note, .context = "2" },
        { "a=never", .done = note, .context = "x" },
        { "a=${a}3", .done = note, .context = "3" },
    };

    for (size_t i = 0; i < 4; i++) {
        CHECK(un_shell_run(&shell, &queued[i]) == UN_PENDING);
    }
    CHECK(un_shell_run(&shell, &queued[1]) == UN_ERR_ARGUMENT);
    un_shell_abort(&shell, &queued[2]);
    CHECK(un_wait(client, UN_PENDING) == UN_ERR_CANCELLED && strcmp(order, "x123") == 0);
    CHECK(queued[2].outcome == UN_ERR_CANCELLED && queued[3].outcome == UN_OK);
    PRINTS("123\n", "echo $a");
}

static void repeat(un_shell_task *ended)
{
    if (ended->exit_code == 0) {
        CHECK(un_shell_run(&shell, ended) == UN_PENDING);
    }
}

CASE(a_thousand_commands_leak_no_descriptor)
{
    PRINTS("", "before=$(ls /proc/$PPID/fd /proc/$$/fd | wc -l)");
    EXITS(1, "", "(( ++n < 1000 ))", .done = repeat);
    PRINTS("1000 0\n", "echo $n $(( $(ls /proc/$PPID/fd /proc/$$/fd | wc -l) > before + 4 ))");
}

CASE(bad_tasks_are_refused)
{
    const un_variable names[] = { { "a b", "" },  { "1a", "" }, { "", "" },   { "a=b", "" },
                                  { "$(x)", "" }, { NULL, "" }, { "a", NULL } };

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        CHECK(RUN("true", .env = &names[i], .env_count = 1) == UN_ERR_ARGUMENT);
    }
    CHECK(RUN(NULL) == UN_ERR_ARGUMENT && task.outcome == UN_ERR_ARGUMENT && task.exit_code == -1);
    CHECK(READ("") == UN_ERR_ARGUMENT && WRITE(NULL) == UN_ERR_ARGUMENT);
    PRINTS("fine\n", "echo fine");
}

CASE(another_call_on_the_client_closes_the_shell)
{
    un_session session;

    START(un_shell_run, "echo kept");
    CHECK(un_session_get(client, "none", &session) == UN_ERR_ARGUMENT);
    CHECK(un_wait(client, UN_PENDING) == UN_OK && holds(&out, "kept\n"));
    CHECK(un_wait(client, un_session_get(client, "none", &session)) == UN_ERR_API);
    CHECK(RUN("true") == UN_ERR_NETWORK);
}

int main(int argc, char **argv)
{
    return run_case(argc, argv);
}
