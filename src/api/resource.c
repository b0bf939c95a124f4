/* The flows that resources share: one-time codes, creating, and running commands. */
#include "api/resource.h"

#include "api/result.h"

static bool is_answered(const un_challenge *challenge)
{
    return challenge && un_is_word(challenge->id) && un_is_word(challenge->code);
}

void un_put_code(un_client *client, un_writer *head)
{
    const un_challenge *challenge = client->challenge;

    if (is_answered(challenge)) {
        un_put(head, "X-Sudo-OTP: ");
        un_put(head, challenge->code);
        un_put(head, "\r\nX-Sudo-Challenge: ");
        un_put(head, challenge->id);
        un_put(head, "\r\n");
    }
}

un_err un_conclude_guarded(un_client *client)
{
    un_challenge *challenge = client->challenge;

    if (!challenge) {
        return un_end(client);
    }
    if (client->error.kind == UN_ERR_CHALLENGE && !is_answered(challenge) && challenge->ask &&
        !client->call.cancelling && un_is_word(client->error.challenge_id)) {
        un_copy_text(challenge->id, sizeof challenge->id, client->error.challenge_id);
        if (challenge->ask(challenge)) {
            if (is_answered(challenge)) {
                return un_follow(client, client->request.endpoint, 0);
            }
            client->error.status = 0;
            un_set_cause(client, UN_CAUSE_CODE);
        }
    }
    challenge->code[0] = '\0';
    return un_end(client);
}

const un_hooks un_guarded_hooks = { .put_headers = un_put_code };

un_err un_conclude_creation(un_client *client)
{
    if (client->error.kind == UN_OK) {
        (void)un_adopt_id(client, client->call.record, "id");
    }
    return un_end(client);
}

un_err un_begin_command(un_client *client, const un_endpoint *endpoint, const char *id,
                        const un_command *command, un_result *result)
{
    un_err started = un_begin_job(client, endpoint, id, command, &command->output, result);
    uint32_t timeout_ms = un_or_default(command->timeout_ms, UN_COMMAND_TIMEOUT_MS);

    if (started == UN_PENDING) {
        un_set_time_limit(client,
                          timeout_ms > UN_TIME_LIMIT_MAX_S * 1000U ? 0 : timeout_ms / 1000 + 1);
        /* Either route may run the command before it answers. */
        client->request.reply_ms = timeout_ms;
    }
    return started;
}

un_err un_begin_text(un_client *client, const un_endpoint *endpoint, const char *id, un_kept kept,
                     un_sink sink)
{
    un_err started = un_begin_kept(client, endpoint, id, kept, NULL);

    if (started == UN_PENDING) {
        client->call.sinks[UN_STREAM_OUT] = sink;
    }
    return started;
}
