/* How many jobs may run at once. One 429 speaks for all the connections, so the batch backs off as
 * a whole, and the clients do no waiting of their own. */
#ifndef CLI_BATCH_PACE_H
#define CLI_BATCH_PACE_H

#include <un/error.h>

/* Begin with `limit` and `most` equal, and the rest zero. */
typedef struct {
    unsigned most, limit;
    unsigned running;
    unsigned ended;   /* since the limit last changed */
    unsigned strikes; /* pauses since a job last ended */
    uint32_t paused_at_ms, pause_ms;
    bool awaits_slot; /* the pause ends with any job of ours */
} batch_pace;

/* The time until a job may start: 0 for now, or UINT32_MAX for once another has ended. */
uint32_t batch_pace_delay(const batch_pace *pace, uint32_t now_ms);

/* A job has ended, other than by a 429. */
void batch_pace_ended(batch_pace *pace);

/* A job was refused with a 429. False once waiting is of no use. */
bool batch_pace_refused(batch_pace *pace, const un_error *error, uint32_t now_ms);

#endif
