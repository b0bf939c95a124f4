#include <string.h>
#include <un/account.h>

#include "api/call.h"
#include "api/decoder.h"

static void put_text(char *place, size_t size, const char *text)
{
    un_writer writer = { place, place + size - 1, false };

    un_put(&writer, text);
    *writer.at = '\0';
}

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
        put_text(info->billing, sizeof info->billing,
                 info->tier == -1  ? "free"
                 : info->tier == 0 ? "demo"
                                   : "credit");
    }
    if (error->kind == UN_ERR_AUTH) {
        put_text(info->reason, sizeof info->reason, error->code);
    }
    if (error->kind != UN_OK || info->valid) {
        return un_end(client);
    }
    if (!info->reason[0]) {
        put_text(info->reason, sizeof info->reason, info->status);
    }
    put_text(error->code, sizeof error->code, info->reason);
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
        UN_FIELD("valid_through", un_take_number, un_key_info, valid_through_ms),
        { 0 },
    };
    static const un_hooks hooks = { .conclude = conclude_validate };
    static const un_endpoint validate = {
        .method = UN_POST,
        .path = "/keys/validate",
        .flags = UN_REPEATABLE,
        .reply = fields,
        .record_size = sizeof *info,
        .hooks = &hooks,
    };
    un_err started = un_begin(client, &validate, NULL, NULL, info);

    if (started == UN_PENDING) {
        info->concurrency = info->rate_per_minute = info->burst = UN_NONE;
        info->valid_through_ms = UN_NONE;
        info->tier = INT32_MIN;
    }
    return started;
}

un_err un_health(un_client *client)
{
    static const un_endpoint health = { .method = UN_GET,
                                        .path = "/health",
                                        .flags = UN_KEYS_OPTIONAL };

    return un_begin(client, &health, NULL, NULL, NULL);
}
