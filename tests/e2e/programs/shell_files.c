/* Reading and writing the sandbox's files. */
#include <errno.h>

#include "shell_case.h"

static ptrdiff_t count_up(void *context, size_t offset, void *buffer, size_t size)
{
    size_t end = *(const size_t *)context;

    size = size < end - offset ? size : end - offset;
    for (size_t i = 0; i < size; i++) {
        ((char *)buffer)[i] = (char)((offset + i) % 257);
    }
    return (ptrdiff_t)size;
}

static bool check_count(void *context, const void *data, size_t size)
{
    size_t *offset = context;

    for (size_t i = 0; i < size; i++) {
        CHECK(((const char *)data)[i] == (char)((*offset)++ % 257));
    }
    return true;
}

CASE(files_of_any_size_come_back_the_same)
{
    static size_t sizes[] = { 0, 1, 65535, 65536, 3000000 };

    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        size_t seen = 0;

        CHECK(WRITE("a b/'c\n/\xff", .input = { .read = count_up, .context = &sizes[i] }) == UN_OK);
        CHECK(READ("a b/'c\n/\xff", .out = { check_count, &seen }) == UN_OK && seen == sizes[i]);
    }
}

CASE(paths_follow_the_shell)
{
    PRINTS("", "mkdir -p d/e; cd d");
    CHECK(WRITE("f", .cwd = "e", .input = UN_LITERAL("content")) == UN_OK);
    PRINTS("content", "cat e/f");
    CHECK(READ("../d/e/f", .limit = 4) == UN_OK && holds(&out, "cont"));
}

CASE(many_files_are_in_flight_and_end_in_order)
{
    static un_shell_task tasks[1200];
    static un_buffer contents[600];
    static char names[600][8];
    static char storage[600][8];

    for (size_t i = 0; i < 600; i++) {
        snprintf(names[i], sizeof names[i], "m/%zu", i);
        tasks[i] =
            (un_shell_task){ i == 7 ? "m/0/x" : names[i], .input = un_text_source(names[i]) };
        tasks[600 + i] = (un_shell_task){ names[i] };
        tasks[600 + i].out = un_buffer_sink(&contents[i], storage[i], sizeof storage[i]);
    }
    for (size_t i = 0; i < 1200; i++) {
        CHECK((i < 600 ? un_shell_write : un_shell_read)(&shell, &tasks[i]) == UN_PENDING);
    }
    CHECK(un_wait(client, UN_PENDING) == UN_ERR_API && tasks[607].exit_code == ENOENT);
    for (size_t i = 0; i < 600; i++) {
        CHECK(i == 7 ||
              (!tasks[i].outcome && !tasks[600 + i].outcome && holds(&contents[i], names[i])));
    }
}

CASE(a_failure_gives_its_errno)
{
    static size_t size = 1000000;

    PRINTS("", "mkdir dir; mkfifo pipe; touch file");
    CHECK(READ("missing") == UN_ERR_API && task.cause == UN_CAUSE_FILE && task.exit_code == ENOENT);
    CHECK(READ("dir") == UN_ERR_API && task.exit_code == EISDIR);
    CHECK(WRITE("dir", .input = { .read = count_up, .context = &size }) == UN_ERR_API);
    CHECK(task.exit_code == EISDIR && WRITE("new/") == UN_ERR_API && task.exit_code == EISDIR);
    CHECK(WRITE("pipe") == UN_ERR_API && task.exit_code == EINVAL);
    CHECK(WRITE("file/x/y") == UN_ERR_API && task.exit_code == ENOTDIR);
    PRINTS("dir\nfile\npipe\n", "ls");
}

static ptrdiff_t fail_midway(void *context, size_t offset, void *buffer, size_t size)
{
    (void)context;
    memset(buffer, 'x', size);
    return offset < 100000 ? (ptrdiff_t)size : -1;
}

CASE(a_file_is_replaced_only_when_all_is_there)
{
    PRINTS("", "mkdir d; cd d; echo old >file; chmod 751 file; ln -s file link");
    CHECK(WRITE("file", .input.read = fail_midway) == UN_ERR_LOCAL);
    PRINTS("old\nfile\nlink\n", "cat file; ls -A");
    CHECK(WRITE("link", .input = UN_LITERAL("new\n")) == UN_OK);
    PRINTS("new\n751\nfile\n", "cat file; stat -c %a file; readlink link");
}

CASE(a_read_can_be_stopped_while_others_wait)
{
    un_shell_task second = { "/dev/zero" };
    un_shell_task third = { "/dev/zero", .limit = 10 };

    START(un_shell_read, "/dev/zero");
    un_shell_read(&shell, &second);
    un_shell_read(&shell, &third);
    STEP_UNTIL(out.size);
    un_shell_abort(&shell, &second);
    un_shell_abort(&shell, &task);
    CHECK(un_wait(client, UN_PENDING) == UN_ERR_CANCELLED && second.outcome == UN_ERR_CANCELLED);
    CHECK(third.outcome == UN_OK && READ("/dev/zero", .timeout_ms = 20) == UN_ERR_TIMEOUT);
    PRINTS("next\n", "echo next");
}

int main(int argc, char **argv)
{
    return run_case(argc, argv);
}
