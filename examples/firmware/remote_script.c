/* Run a script in a sandbox that calls back into the device, to read its sensor and set its LED. */
#include <stdio.h>
#include <string.h>
#include <un/shell.h>

#include "device.h"

static int read_sensor(un_shell_call *call)
{
    static int degrees = 21; /* as a driver would give them */
    const char line[] = { (char)('0' + degrees / 10), (char)('0' + degrees % 10), '\n' };

    degrees += 2;
    un_call_print(call, 1, line, sizeof line);
    return 0;
}

static int set_led(un_shell_call *call)
{
    static const char usage[] = "usage: set_led 0|1\n";

    if (call->argc != 2) {
        un_call_print(call, 2, usage, sizeof usage - 1);
        return 2;
    }
    puts(strcmp(call->argv[1], "0") == 0 ? "LED off" : "LED on");
    return 0;
}

static bool print(void *context, const void *data, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++) {
        putchar(((const char *)data)[i]);
    }
    return true;
}

static un_shell_handler handlers[] = { { "read_sensor", read_sensor }, { "set_led", set_led } };

static un_shell_task script = {
    .text = "until (( (t = $(read_sensor)) > 24 )); do set_led 0; done\n"
            "set_led 1 && echo \"too warm at $t\"",
    .out = { print },
    .err = { print },
    .timeout_ms = 60000,
};

static int run_script(un_client *client, const char *id)
{
    static un_shell shell;

    if (un_wait(client, un_shell_open(client, id, &shell)) != UN_OK) {
        return device_report();
    }
    un_shell_register(&shell, &handlers[0]);
    un_shell_register(&shell, &handlers[1]);
    return un_wait(client, un_shell_run(&shell, &script)) == UN_OK ? script.exit_code
                                                                   : device_report();
}

static un_client *start_with_more_room(void)
{
    static char work[UN_TERMINAL_WORK_MIN];
    un_client *client = device_start();
    un_config config = client->config;

    config.work = work;
    config.work_size = sizeof work;
    un_configure(client, &config);
    return client;
}

int main(void)
{
    static const un_session_spec spec = { .ttl_s = 300 };
    un_client *client = start_with_more_room();
    un_session session;

    if (un_wait(client, un_session_create(client, &spec, &session)) != UN_OK) {
        return device_report();
    }

    int status = run_script(client, session.id);

    if (un_wait(client, un_session_delete(client, session.id, false, NULL)) != UN_OK) {
        return device_report();
    }
    return status;
}
