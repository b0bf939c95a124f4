/* firmware.elf with the whole of the remote_script example added, to measure what that adds. */
int run_job(void);
int run_remote_script(void);

/* NOLINTBEGIN(bugprone-suspicious-include) */
#define main run_job
#include "../../../../examples/firmware/sensor.c"
#undef main
#define main run_remote_script
#include "../../../../examples/firmware/remote_script.c"
#undef main
/* NOLINTEND(bugprone-suspicious-include) */

int main(void)
{
    return run_job() || run_remote_script();
}
