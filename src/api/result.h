/* A job's result, and following a job to it. For every endpoint that may answer with a job. */
#ifndef UN_API_RESULT_H
#define UN_API_RESULT_H

#include <un/job.h>

#include "api/decoder.h"

/* Rows for a record that is, or begins with, an un_result. */
#define UN_STATUS_FIELDS                                   \
    UN_FIELD("job_id", un_take_job_id, un_result, job_id), \
        UN_FIELD("status", un_take_text, un_result, status)

#define UN_RESULT_FIELDS                                                         \
    UN_STATUS_FIELDS, UN_ROW("stdout", un_take_stream, UN_STREAM_OUT),           \
        UN_ROW("stderr", un_take_stream, UN_STREAM_ERR),                         \
        UN_FIELD("exit_code", un_take_number, un_result, stated_exit_code),      \
        UN_FIELD("success", un_take_false, un_result, stated_failure),           \
        UN_FIELD("signal", un_take_text, un_result, signal),                     \
        UN_FIELD("error", un_take_text, un_result, error),                       \
        UN_FIELD("total_time_ms", un_take_number, un_result, time_ms),           \
        UN_FIELD("execution_time_ms", un_take_spare_number, un_result, time_ms), \
        UN_FIELD("execution_time", un_take_spare_number, un_result, time_ms),    \
        UN_FIELD("duration_ms", un_take_spare_number, un_result, time_ms)

UN_TAKER(un_take_job_id);

/* Give a call just begun the place for its artifacts, or NULL. */
un_err un_set_artifacts(un_client *client, un_artifacts *artifacts);

extern const un_field un_result_fields[];

/* Empty a result but for its id, with UN_NONE in its numbers. */
void un_result_clear(un_result *result);

/* Set result->state from what a reply said. */
void un_result_judge(un_result *result);

/* Begin a call whose record is, or begins with, `result`. `output` may be NULL. */
un_err un_begin_job(un_client *client, const un_endpoint *endpoint, const char *id,
                    const void *arguments, const un_output *output, un_result *result);

/* A longer limit is as good as none, and would overflow a timer. */
#define UN_TIME_LIMIT_MAX_S 4000000

/* Give a call just begun the job's time limit, from which the end of polling follows. 0 is none. */
void un_set_time_limit(un_client *client, uint32_t limit_s);

/* Poll the job, if the reply does not end it. With the flag UN_ANSWERS_AT_ONCE the reply is only a
 * receipt. */
un_err un_conclude_job(un_client *client);

extern const un_endpoint un_poll_endpoint;

/* The delay before the next poll. Each call lengthens it. */
uint32_t un_next_poll_delay(un_client *client);

#endif
