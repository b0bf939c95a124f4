/* A job whose output and artifacts are captured. */
#ifndef UN_TESTS_SIM_JOB_H
#define UN_TESTS_SIM_JOB_H

#include "support/sim.h"

typedef struct {
    un_job job;
    un_result result;
    un_artifacts artifacts;
    un_buffer out, err, files; /* each artifact's bytes, then "<NAME:SIZE>" */
    char storage[3][1024];
} sim_job;

extern sim_job run;

/* Reset `run` to a small Python job, and give it. */
un_job *sim_new_job(void);

un_err sim_execute(void);

#endif
