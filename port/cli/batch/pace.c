#include "cli/batch/pace.h"

#include <string.h>

enum {
    PAUSE_FIRST_MS = 250,
    PAUSE_MAX_MS = 16000,
    STRIKES_MAX = 12, /* about two minutes */
    RETRY_AFTER_MAX_S = 300,
    ROUNDS_BEFORE_MORE = 4
};

static uint32_t pause_left(const batch_pace *pace, uint32_t now_ms)
{
    uint32_t passed = now_ms - pace->paused_at_ms;

    return passed < pace->pause_ms ? pace->pause_ms - passed : 0;
}

uint32_t batch_pace_delay(const batch_pace *pace, uint32_t now_ms)
{
    return pace->running < pace->limit ? pause_left(pace, now_ms) : UINT32_MAX;
}

void batch_pace_ended(batch_pace *pace)
{
    pace->running--;
    pace->strikes = 0;
    pace->pause_ms = pace->awaits_slot ? 0 : pace->pause_ms;
    if (++pace->ended >= ROUNDS_BEFORE_MORE * pace->limit && pace->limit < pace->most) {
        pace->limit++;
        pace->ended = 0;
    }
}

bool batch_pace_refused(batch_pace *pace, const un_error *error, uint32_t now_ms)
{
    uint32_t left_ms = pause_left(pace, now_ms);
    uint32_t pause_ms = error->retry_after_s * 1000;

    pace->running--;
    pace->ended = 0;
    pace->awaits_slot = strstr(error->code, "concurrency") != NULL;
    if (pace->awaits_slot || pace->limit > 1) {
        unsigned fewer = pace->awaits_slot ? pace->running : pace->limit - 1;

        pace->limit = fewer ? fewer : 1;
    }
    /* Requests that were on their way when the pause began do not lengthen it. */
    if (left_ms == 0) {
        left_ms = (uint32_t)PAUSE_FIRST_MS << (pace->strikes < 8 ? pace->strikes : 8);
        left_ms = left_ms < PAUSE_MAX_MS ? left_ms : PAUSE_MAX_MS;
        pace->strikes++;
    }
    pace->paused_at_ms = now_ms;
    pace->pause_ms = pause_ms > left_ms ? pause_ms : left_ms;
    return error->retry_after_s <= RETRY_AFTER_MAX_S &&
           (pace->strikes <= STRIKES_MAX || pace->running);
}
