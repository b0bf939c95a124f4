#include <un/session.h>

#include "api/resource.h"
#include "api/result.h"

static const un_field session_fields[] = {
    UN_FIELD("id", un_take_spare_id, un_session, id),
    UN_FIELD("session_id", un_take_id, un_session, id),
    UN_FIELD("container_name", un_take_text, un_session, container_name),
    UN_FIELD("status", un_take_text, un_session, status),
    UN_FIELD("shell", un_take_text, un_session, shell),
    UN_FIELD("network_mode", un_take_text, un_session, network_mode),
    UN_FIELD("service_id", un_take_id, un_session, service_id),
    UN_FIELD("remaining_ttl", un_take_number, un_session, remaining_ttl_s),
    UN_FIELD("vcpu", un_take_number, un_session, vcpu),
    UN_FIELD("created_at", un_take_time, un_session, created_at),
    { 0 },
};

static void put_audit(un_client *client, un_writer *head)
{
    un_put(head, client->call.kept.flag ? "?audit=1" : NULL);
}

static UN_GIVER(give_multiplexer)
{
    (void)member;
    return un_part_choice(part, *(const un_multiplexer *)value, "tmux\0screen\0");
}

/* The sources disagree on some defaults, so a session's lack of a network is always spelled out. */
static UN_GIVER(give_network)
{
    un_network network = *(const un_network *)value;

    network = network ? network : UN_NETWORK_ZEROTRUST;
    return un_give_network(part, &network, member);
}

un_err un_session_create(un_client *client, const un_session_spec *spec, un_session *session)
{
    static const un_member members[] = {
        UN_MEMBER("network_mode", give_network, un_session_spec, network),
        UN_NUMBER("ttl", un_give_limit, un_session_spec, ttl_s, UN_SESSION_TTL_S),
        UN_MEMBER("shell", un_give_text, un_session_spec, shell),
        UN_MEMBER("multiplexer", give_multiplexer, un_session_spec, multiplexer),
        UN_NUMBER("vcpu", un_give_vcpu, un_session_spec, vcpu, UN_VCPU_MAX),
        UN_MEMBER("os", un_give_os, un_session_spec, os),
        UN_ARRAY("input_files", un_give_files, un_session_spec, files, file_count),
        { 0 },
    };
    static const un_hooks hooks = { .put_query = put_audit };
    static const un_endpoint create = { UN_POSTS("/sessions", members),
                                        UN_CREATES(session_fields, un_session), .hooks = &hooks };
    un_err started = un_begin(client, &create, NULL, spec, session);

    if (started == UN_PENDING) {
        client->call.kept.flag = spec->audit;
    }
    return started;
}

un_err un_session_list(un_client *client, un_session *item, un_each each, void *context)
{
    static const un_field fields[] = { UN_ROW("sessions", un_take_list, 0), { 0 } };
    static const un_listing list = { { "/sessions", .reply = fields },
                                     session_fields,
                                     sizeof *item };

    return un_begin_list(client, &list, NULL, item, each, context);
}

un_err un_session_get(un_client *client, const char *id, un_session *session)
{
    static const un_endpoint get = { "/sessions/*", UN_GIVES(session_fields, un_session) };

    return un_begin(client, &get, id, NULL, session);
}

/* If a repeat finds the session gone, its artifacts went with the reply that was lost. */
static un_err conclude_delete(un_client *client)
{
    bool lost = client->call.item && client->as.reply.http.status == 404;
    un_err outcome = un_conclude_guarded(client);

    return outcome == UN_OK && lost ? un_end_unknown(client, "artifacts") : outcome;
}

un_err un_session_delete(un_client *client, const char *id, bool audit, un_artifacts *artifacts)
{
    static const un_field fields[] = { { 0 } };
    static const un_hooks hooks = {
        .put_query = put_audit,
        .put_headers = un_put_code,
    };
    static const un_endpoint delete = { UN_DELETES("/sessions/*"), .reply = fields, .hooks = &hooks,
                                        .conclude = conclude_delete };
    un_err started = un_begin_kept(client, &delete, id, (un_kept){ .flag = audit }, NULL);

    return started == UN_PENDING ? un_set_artifacts(client, artifacts) : started;
}

UN_ACTION(un_session_freeze, UN_POSTS("/sessions/*/freeze", un_no_members), UN_SLOW)
UN_ACTION(un_session_unfreeze, UN_POSTS("/sessions/*/unfreeze", un_no_members), UN_SLOW)
UN_ACTION(un_session_unboost, UN_POSTS("/sessions/*/unboost", un_no_members))

un_err un_session_boost(un_client *client, const char *id, uint32_t vcpu)
{
    static const un_endpoint boost = { UN_POSTS("/sessions/*/boost", un_kept_vcpu) };

    return un_begin_kept(client, &boost, id, (un_kept){ .number = vcpu }, NULL);
}

static UN_GIVER(give_no_files)
{
    (void)part;
    return un_array_count(member, value) == 0;
}

un_err un_session_execute(un_client *client, const char *id, const un_command *command,
                          un_result *result)
{
    static const un_member members[] = {
        UN_MEMBER("command", un_give_required_source, un_command, text),
        UN_ARRAY("input_files", give_no_files, un_command, files, file_count),
        { 0 },
    };
    static const un_endpoint execute = { UN_POSTS("/sessions/*/execute", members),
                                         .reply = un_result_fields, .conclude = un_conclude_job };

    return un_begin_command(client, &execute, id, command, result);
}
