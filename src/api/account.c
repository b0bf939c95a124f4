#include <string.h>
#include <un/account.h>

#include "api/resource.h"

static UN_TAKER(take_valid)
{
    un_key_info *info = client->call.record;

    (void)un_take_false(client, field, &info->stated_invalid, event);
    return un_take_true(client, field, value, event);
}

/* Older servers answer 200 for a bad key, and give only a tier for its billing. */
static un_err conclude_validate(un_client *client)
{
    un_key_info *info = client->call.record;
    un_error *error = &client->error;
    bool active = strcmp(info->status, "active") == 0;

    info->valid = error->kind == UN_OK && !info->stated_invalid &&
                  (active || (info->valid && !info->status[0]));
    if (!info->billing[0] && info->tier != INT32_MIN) {
        un_copy_text(info->billing, sizeof info->billing,
                     info->tier == -1  ? "free"
                     : info->tier == 0 ? "demo"
                                       : "credit");
    }
    if (error->kind == UN_ERR_AUTH) {
        un_copy_text(info->reason, sizeof info->reason, error->code);
    }
    if (error->kind != UN_OK || info->valid) {
        return un_end(client);
    }
    if (!info->reason[0]) {
        un_copy_text(info->reason, sizeof info->reason, info->status);
    }
    un_copy_text(error->code, sizeof error->code, info->reason);
    return un_end_with(client, UN_CAUSE_UNAUTHORIZED);
}

un_err un_key_validate(un_client *client, un_key_info *info)
{
    static const un_field fields[] = {
        UN_FIELD("valid", take_valid, un_key_info, valid),
        UN_FIELD("status", un_take_text, un_key_info, status),
        UN_FIELD("billing", un_take_text, un_key_info, billing),
        UN_FIELD("tier", un_take_number, un_key_info, tier),
        UN_FIELD("credit_balance_usd", un_take_text, un_key_info, credit_usd),
        UN_FIELD("reason", un_take_text, un_key_info, reason),
        UN_FIELD("error", un_take_text, un_key_info, reason),
        UN_FIELD("concurrency", un_take_number, un_key_info, concurrency),
        UN_FIELD("rate_per_minute", un_take_number, un_key_info, rate_per_minute),
        UN_FIELD("burst", un_take_number, un_key_info, burst),
        UN_FIELD("valid_through", un_take_large, un_key_info, valid_through_ms),
        { 0 },
    };
    static const un_endpoint validate = {
        .method = UN_POST,
        .path = "/keys/validate",
        .flags = UN_REPEATABLE,
        .reply = fields,
        .record_size = sizeof *info,
        .conclude = conclude_validate,
    };
    un_err started = un_begin(client, &validate, NULL, NULL, info);

    if (started == UN_PENDING) {
        info->concurrency = info->rate_per_minute = info->burst = UN_NONE;
        info->valid_through_ms = UN_NONE;
        info->tier = INT32_MIN;
    }
    return started;
}

/* Once the new secret has arrived whole it must not be lost, whatever became of the rest. */
static un_err conclude_rotate(un_client *client)
{
    const un_name *secret = client->call.record;
    un_err outcome = un_conclude_guarded(client);

    if (secret->text[0]) {
        memset(&client->error, 0, sizeof client->error);
        return UN_OK;
    }
    return outcome == UN_OK ? un_end_unknown(client, "secret") : outcome;
}

un_err un_key_rotate(un_client *client, un_name *secret)
{
    static const un_field fields[] = {
        UN_FIELD("secret", un_take_id, un_name, text),
        UN_FIELD("secret_key", un_take_spare_id, un_name, text),
        { 0 },
    };
    static const un_endpoint rotate = {
        .method = UN_POST,
        .path = "/keys/self/rotate-secret",
        .request = un_no_members,
        .reply = fields,
        .record_size = sizeof *secret,
        .flags = UN_REPLY_MATTERS,
        .hooks = &un_guarded_hooks,
        .conclude = conclude_rotate,
    };

    return un_begin(client, &rotate, NULL, NULL, secret);
}

un_err un_health(un_client *client)
{
    static const un_endpoint health = { .method = UN_GET,
                                        .path = "/health",
                                        .flags = UN_KEYS_OPTIONAL };

    return un_begin(client, &health, NULL, NULL, NULL);
}
