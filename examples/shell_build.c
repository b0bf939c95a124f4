/* Put a project in a new session, build it step by step in one shell, and fetch the result. The
 * build calls `stamp`, a command that runs in this program. */
#include <stdio.h>
#include <string.h>
#include <un/posix.h>
#include <un/un.h>

static un_posix posix;
static un_shell shell;

static bool print(void *stream, const void *data, size_t size)
{
    return fwrite(data, 1, size, stream) == size;
}

static int stamp(un_shell_call *call)
{
    un_call_print(call, 1, call->context, strlen(call->context));
    return 0;
}

static int explain(void)
{
    fprintf(stderr, "%s\n", un_cause_text(posix.client.error.cause));
    return 1;
}

static int build(un_client *client, const char *id)
{
    static un_shell_handler stamp_handler = { "stamp", stamp, "// built with un " UN_VERSION "\n" };
    static const char *const steps[] = {
        "cd project && mkdir -p dist",
        "stamp | cat - src/util.js src/main.js > dist/bundle.js",
        "echo 'Build complete'",
    };
    un_shell_task sources[] = {
        { "project/src/main.js", .input = UN_LITERAL("console.log(\"Built!\");\n") },
        { "project/src/util.js", .input = UN_LITERAL("exports.add = (a, b) => a + b;\n") },
    };
    un_shell_task task = { .out = { print, stdout },
                           .err = { print, stderr },
                           .timeout_ms = 60000 };

    if (un_wait(client, un_shell_open(client, id, &shell)) != UN_OK) {
        return explain();
    }
    un_shell_register(&shell, &stamp_handler);

    /* Both are in flight at once, and one wait serves them. */
    un_shell_write(&shell, &sources[0]);
    if (un_wait(client, un_shell_write(&shell, &sources[1])) != UN_OK) {
        return explain();
    }
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        task.text = steps[i];
        if (un_wait(client, un_shell_run(&shell, &task)) != UN_OK) {
            return explain();
        }
        if (task.exit_code != 0) {
            return task.exit_code;
        }
    }
    task.text = "dist/bundle.js";
    return un_wait(client, un_shell_read(&shell, &task)) == UN_OK ? 0 : explain();
}

int main(void)
{
    static const un_session_spec spec = { .ttl_s = 600 };
    un_client *client = &posix.client;
    un_session session;

    if (un_posix_init(&posix, NULL) != UN_OK) {
        fprintf(stderr, "%s\n", posix.problem);
        return 1;
    }
    if (un_wait(client, un_session_create(client, &spec, &session)) != UN_OK) {
        return explain();
    }

    int status = build(client, session.id);

    if (un_wait(client, un_session_delete(client, session.id, false, NULL)) != UN_OK) {
        return explain();
    }
    return status;
}
