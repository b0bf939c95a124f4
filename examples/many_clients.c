/* Runs three jobs at once on one thread, from one poll() loop. */
#include <stdio.h>
#include <un/posix.h>
#include <un/un.h>

enum {
    JOBS = 3
};

static const char *const scripts[JOBS] = { "sleep 0.3; exit 1", "sleep 0.2; exit 2", "exit 3" };
static un_posix clients[JOBS];
static un_job jobs[JOBS];
static un_result results[JOBS];

/* Step every client, and sleep until one needs it again. False once all have ended. */
static bool serve(void)
{
    struct pollfd watched[JOBS];
    nfds_t pending = 0;
    int timeout_ms = -1;

    for (int i = 0; i < JOBS; i++) {
        if (un_step(&clients[i].client) == UN_PENDING) {
            un_posix_prepare_poll(&clients[i], &watched[pending++], &timeout_ms);
        }
    }
    if (pending) {
        poll(watched, pending, timeout_ms);
    }
    return pending;
}

int main(void)
{
    for (int i = 0; i < JOBS; i++) {
        if (un_posix_init(&clients[i], NULL) != UN_OK) {
            fprintf(stderr, "%s\n", clients[i].problem);
            return 1;
        }
        jobs[i] = (un_job){ .language = "bash", .code = un_text_source(scripts[i]) };
        un_execute(&clients[i].client, &jobs[i], &results[i]);
    }
    while (serve()) {
    }
    for (int i = 0; i < JOBS; i++) {
        printf("job %d: %s, exit code %d\n", i, un_err_text(clients[i].client.error.kind),
               results[i].exit_code);
    }
    return 0;
}
