#include "support/sim_job.h"

#include <stdio.h>
#include <string.h>

sim_job run;

static bool note_artifact(void *context)
{
    char note[UN_NAME_SIZE + 32];

    snprintf(note, sizeof note, "<%s:%zu>", run.artifacts.name, run.artifacts.size);
    return run.artifacts.content.write(context, note, strlen(note));
}

un_job *sim_new_job(void)
{
    memset(&run, 0, sizeof run);
    un_artifacts_init(&run.artifacts,
                      un_buffer_sink(&run.files, run.storage[2], sizeof run.storage[2]),
                      note_artifact);
    run.job = (un_job){
        .language = "python",
        .code = UN_LITERAL("print(6*7)"),
        .output = { un_buffer_sink(&run.out, run.storage[0], sizeof run.storage[0]),
                    un_buffer_sink(&run.err, run.storage[1], sizeof run.storage[1]),
                    &run.artifacts },
    };
    return &run.job;
}

un_err sim_execute(void)
{
    return sim_wait(un_execute(&sim.client, &run.job, &run.result));
}
