/* Submit a job, keep only its id through a deep sleep, and collect the result on waking. */
#include <stdio.h>
#include <string.h>

#include "board.h"
#include "device.h"

#define JOB_PENDING 0x6a6f6221U

static RETAINED struct {
    uint32_t mark;
    char id[UN_ID_SIZE];
} saved;

static int submit_and_sleep(un_client *client)
{
    const un_job job = { .language = "python", .code = UN_LITERAL("print(sum(range(10 ** 6)))") };
    un_result result;

    if (un_wait(client, un_submit(client, &job, &result)) != UN_OK) {
        return device_explain();
    }
    memcpy(saved.id, result.job_id, sizeof saved.id);
    saved.mark = JOB_PENDING;
    un_disconnect(client);
    printf("submitted; going to sleep\n");
    board_reset(); /* a chip wakes from deep sleep through its reset */
}

static int collect(un_client *client)
{
    char text[32];
    un_buffer answer;
    const un_output output = { .out = un_buffer_sink(&answer, text, sizeof text) };
    un_result result;

    if (un_wait(client, un_job_wait(client, saved.id, &output, &result)) != UN_OK) {
        return device_explain();
    }
    saved.mark = 0;
    printf("awake; the job said %s", text);
    return !un_succeeded(&result);
}

int main(void)
{
    un_client *client = device_start();

    return saved.mark == JOB_PENDING ? collect(client) : submit_and_sleep(client);
}
