/* Send sensor readings to a Python job as an input file, and act on its answer. */
#include <stdio.h>
#include <string.h>

#include "device.h"

/* Tenths of a degree, as a driver would have stored them. */
static const int16_t readings[] = { 214, 216, 215, 221, 229, 238, 251, 263 };

static const un_file input = { "readings.bin", { readings, sizeof readings } };

static un_job job = {
    .language = "python",
    .code = UN_LITERAL("import array\n"
                       "t = array.array('h', open('/tmp/input/readings.bin', 'rb').read())\n"
                       "print('rising' if t[-1] - t[0] > 20 else 'steady')\n"),
    .files = &input,
    .file_count = 1,
};

int main(void)
{
    un_client *client = device_start();
    un_result result;
    un_buffer answer;
    char text[16];

    job.output.out = un_buffer_sink(&answer, text, sizeof text);
    if (un_wait(client, un_execute(client, &job, &result)) != UN_OK) {
        return device_report();
    }
    if (!un_succeeded(&result)) {
        puts("the job failed");
        return 1;
    }
    puts(strcmp(text, "rising\n") == 0 ? "fan on" : "fan off");
    return 0;
}
