/* The endpoints for running code. */
#include <string.h>

#include "api/call.h"
#include "api/encoder.h"
#include "api/result.h"

static const un_member job_members[] = {
    UN_MEMBER("language", un_give_required_text, un_job, language),
    UN_MEMBER("code", un_give_required_source, un_job, code),
    UN_MEMBER("network_mode", un_give_network, un_job, network),
    UN_MEMBER("os", un_give_os, un_job, os),
    UN_NUMBER("ttl", un_give_number, un_job, ttl_s, UN_TTL_MAX_S),
    UN_NUMBER("vcpu", un_give_vcpu, un_job, vcpu, UN_VCPU_MAX),
    UN_MEMBER("return_artifact", un_give_true, un_job, return_artifacts),
    UN_MEMBER("return_wasm_artifact", un_give_true, un_job, return_wasm),
    UN_ARRAY("env", un_give_variables, un_job, env, env_count),
    UN_ARRAY("input_files", un_give_files, un_job, files, file_count),
    { 0 },
};

un_err un_execute(un_client *client, const un_job *job, un_result *result)
{
    static const un_endpoint direct = {
        .method = UN_POST,
        .path = "/execute",
        .request = job_members,
        .reply = un_result_fields,
        .conclude = un_conclude_job,
    };
    static const un_endpoint queued = {
        .method = UN_POST,
        .path = "/execute/async",
        .flags = UN_ANSWERS_AT_ONCE,
        .request = job_members,
        .reply = un_result_fields,
        .conclude = un_conclude_job,
    };
    bool polled = job->cancellable || job->ttl_s > UN_TTL_DEFAULT_S;
    un_err started =
        un_begin_job(client, polled ? &queued : &direct, NULL, job, &job->output, result);

    if (started == UN_PENDING) {
        uint32_t limit_s = un_or_default(job->ttl_s, UN_TTL_DEFAULT_S);

        un_set_time_limit(client, limit_s);
        if (!(client->request.endpoint->flags & UN_ANSWERS_AT_ONCE)) {
            client->request.reply_ms = limit_s * 1000;
        }
    }
    return started;
}

static un_err conclude_submit(un_client *client)
{
    un_result *result = client->call.record;

    if (client->error.kind == UN_OK && un_adopt_id(client, result->job_id, "job_id")) {
        result->state = UN_JOB_PENDING;
    }
    return un_end(client);
}

un_err un_submit(un_client *client, const un_job *job, un_result *result)
{
    static const un_field fields[] = { UN_STATUS_FIELDS, { 0 } };
    static const un_endpoint submit = {
        .method = UN_POST,
        .path = "/execute/async",
        .flags = UN_ANSWERS_AT_ONCE,
        .request = job_members,
        .reply = fields,
        .conclude = conclude_submit,
    };

    return un_begin_job(client, &submit, NULL, job, NULL, result);
}

un_err un_job_wait(un_client *client, const char *id, const un_output *output, un_result *result)
{
    un_err started = un_begin_job(client, &un_poll_endpoint, id, NULL, output, result);

    if (started == UN_PENDING) {
        memcpy(result->job_id, client->call.id, UN_ID_SIZE);
        un_set_time_limit(client, UN_TTL_MAX_S);
        client->call.polling.tries_left = 3; /* until a reply shows that there is such a job */
        /* The first poll goes at once, and counts as the first of the series. */
        (void)un_next_poll_delay(client);
    }
    return started;
}

#define JOB_INFO_FIELDS                                                \
    UN_FIELD("id", un_take_id, un_result, job_id),                     \
        UN_FIELD("language", un_take_text, un_job_info, language),     \
        UN_FIELD("created_at", un_take_time, un_job_info, created_at), \
        UN_FIELD("started_at", un_take_time, un_job_info, started_at), \
        UN_FIELD("completed_at", un_take_time, un_job_info, completed_at)

static un_err conclude_get(un_client *client)
{
    un_result *result = client->call.record;

    if (client->error.kind == UN_OK) {
        un_result_judge(result);
    } else {
        un_result_clear(result);
    }
    memcpy(result->job_id, client->call.id, UN_ID_SIZE);
    return un_end(client);
}

un_err un_job_get(un_client *client, const char *id, const un_output *output, un_job_info *info)
{
    static const un_field fields[] = { UN_RESULT_FIELDS, JOB_INFO_FIELDS, { 0 } };
    static const un_endpoint get = {
        .method = UN_GET,
        .path = "/jobs/*",
        .reply = fields,
        .record_size = sizeof *info,
        .conclude = conclude_get,
    };

    return un_begin_job(client, &get, id, NULL, output, &info->result);
}

static UN_TAKER(take_jobs)
{
    un_result *result = client->call.item;

    if (event->depth == 1 && event->kind == UN_JSON_END) {
        result->exit_code = result->stated_exit_code = result->time_ms = UN_NONE;
        un_result_judge(result);
    }
    return un_take_list(client, field, value, event);
}

un_err un_job_list(un_client *client, un_job_info *item, un_each each, void *context)
{
    static const un_field fields[] = { UN_ROW("jobs", take_jobs, 0), { 0 } };
    static const un_field item_fields[] = { UN_STATUS_FIELDS, JOB_INFO_FIELDS, { 0 } };
    static const un_listing list = { { "/jobs", .reply = fields }, item_fields, sizeof *item };

    return un_begin_list(client, &list, NULL, item, each, context);
}

un_err un_job_cancel(un_client *client, const char *id)
{
    static const un_endpoint cancel = { .method = UN_DELETE, .path = "/jobs/*" };

    return un_begin(client, &cancel, id, NULL, NULL);
}
