/* Runs a Python job on a file's bytes, and prints what it printed. The keys and the server come
 * from the environment. */
#include <stdio.h>
#include <un/posix.h>
#include <un/un.h>

static un_posix posix;

int main(void)
{
    const un_file numbers = { "numbers.txt", UN_LITERAL("3 4 5 30") };
    char text[256];
    un_buffer out;
    un_result result;
    const un_job job = {
        .language = "python",
        .code = UN_LITERAL("print(sum(map(int, open('/tmp/input/numbers.txt').read().split())))"),
        .files = &numbers,
        .file_count = 1,
        .output.out = un_buffer_sink(&out, text, sizeof text),
    };

    if (un_posix_init(&posix, NULL) != UN_OK) {
        fprintf(stderr, "%s\n", posix.problem);
        return 1;
    }
    if (un_wait(&posix.client, un_execute(&posix.client, &job, &result)) != UN_OK) {
        fprintf(stderr, "%s\n", un_cause_text(posix.client.error.cause));
        return 1;
    }
    fputs(text, stdout);
    return result.exit_code;
}
