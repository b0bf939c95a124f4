/* Keep a main loop running while a job is in flight, and cancel a job that takes too long. */
#include <stdio.h>

#include "board.h"
#include "device.h"

#define TICK_MS 10

/* Run a job beside the device's own work, and give up on it after `patience` ticks. */
static un_err run(un_client *client, const char *script, unsigned patience)
{
    const un_job job = { .language = "bash", .code = un_text_source(script), .cancellable = true };
    un_result result;
    un_err status = un_execute(client, &job, &result);
    uint32_t last_tick_ms = board_now_ms();
    unsigned ticks = 0;

    while (status == UN_PENDING) {
        if (board_now_ms() - last_tick_ms >= TICK_MS) {
            last_tick_ms = board_now_ms();
            ticks++; /* read sensors and feed the watchdog here */
        }
        if (ticks >= patience) {
            (void)un_cancel(client);
        }
        status = un_step(client);
        un_sleep(client, TICK_MS);
    }
    printf("%s: %s after %u ticks\n", script, un_err_text(status), ticks);
    return status;
}

int main(void)
{
    un_client *client = device_start();

    if (run(client, "sleep 0.5", 6000) != UN_OK) {
        return device_explain();
    }
    if (run(client, "sleep 50", 100) != UN_ERR_CANCELLED) {
        return device_explain();
    }
    printf("%s\n", un_cause_text(client->error.cause));
    return 0;
}
