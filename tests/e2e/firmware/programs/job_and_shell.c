/* firmware.elf with the remote_script example added, to measure what a shell costs. It is given an
 * id, as of a service, so the calls that create and delete a session are not in it. */
int run_job(void);
int run_in_new_session(void);

/* NOLINTBEGIN(bugprone-suspicious-include) */
#define main run_job
#include "../../../../examples/firmware/sensor.c"
#undef main
#define main run_in_new_session
#include "../../../../examples/firmware/remote_script.c"
#undef main
/* NOLINTEND(bugprone-suspicious-include) */

#include "settings.h"

int main(void)
{
    return run_job() || run_script(start_with_more_room(), settings.host);
}
