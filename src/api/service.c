#include <un/service.h>

#include "api/resource.h"
#include "api/result.h"

const un_field un_service_fields[] = {
    UN_FIELD("id", un_take_spare_id, un_service, id),
    UN_FIELD("name", un_take_text, un_service, name),
    UN_FIELD("state", un_take_text, un_service, state),
    UN_FIELD("ports", un_take_ports, un_service, ports),
    UN_FIELD("created_at", un_take_time, un_service, created_at),
    UN_FIELD("disk_used", un_take_large, un_service, disk_used),
    UN_FIELD("locked", un_take_true, un_service, locked),
    UN_FIELD("unfreeze_on_demand", un_take_true, un_service, unfreeze_on_demand),
    UN_FIELD("network_mode", un_take_text, un_service, network_mode),
    UN_FIELD("vcpu", un_take_number, un_service, vcpu),
    UN_FIELD("container_name", un_take_text, un_service, container_name),
    UN_FIELD("url", un_take_text, un_service, url),
    UN_FIELD("custom_domains", un_take_joined, un_service, domains),
    UN_FIELD("service_id", un_take_id, un_service, id),
    UN_FIELD("status", un_take_spare_id, un_service, state),
    UN_FIELD("domain", un_take_spare_id, un_service, url),
    UN_FIELD("domains", un_take_joined, un_service, domains),
    { 0 },
};

static UN_GIVER(give_bootstrap_command)
{
    const un_bootstrap *bootstrap = value;
    bool both = bootstrap->command && (bootstrap->script.data || bootstrap->script.read);

    return !both && un_give_text(part, &bootstrap->command, member);
}

un_err un_service_create(un_client *client, const un_service_spec *spec, un_service *service)
{
    static const un_member members[] = {
        UN_MEMBER("name", un_give_required_text, un_service_spec, name),
        UN_MEMBER("ports", un_give_ports, un_service_spec, ports),
        UN_ARRAY("custom_domains", un_give_texts, un_service_spec, domains, domain_count),
        UN_MEMBER("bootstrap", give_bootstrap_command, un_service_spec, bootstrap),
        UN_MEMBER("bootstrap_content", un_give_source, un_service_spec, bootstrap.script),
        UN_MEMBER("network_mode", un_give_network, un_service_spec, network),
        UN_MEMBER("service_type", un_give_text, un_service_spec, type),
        UN_MEMBER("unfreeze_on_demand", un_give_true, un_service_spec, unfreeze_on_demand),
        UN_MEMBER("golden_image", un_give_text, un_service_spec, golden_image),
        UN_NUMBER("vcpu", un_give_vcpu, un_service_spec, vcpu, UN_VCPU_MAX),
        UN_MEMBER("os", un_give_os, un_service_spec, os),
        UN_ARRAY("input_files", un_give_files, un_service_spec, bootstrap.files,
                 bootstrap.file_count),
        { 0 },
    };
    static const un_endpoint create = { UN_POSTS("/services", members),
                                        UN_CREATES(un_service_fields, un_service) };

    return un_begin(client, &create, NULL, spec, service);
}

un_err un_service_list(un_client *client, un_service *item, un_each each, void *context)
{
    static const un_field fields[] = { UN_ROW("services", un_take_list, 0), { 0 } };
    static const un_listing list = { { "/services", .reply = fields },
                                     un_service_fields,
                                     sizeof *item };

    return un_begin_list(client, &list, NULL, item, each, context);
}

un_err un_service_get(un_client *client, const char *id, un_service *service)
{
    static const un_endpoint get = { "/services/*", UN_GIVES(un_service_fields, un_service) };

    return un_begin(client, &get, id, NULL, service);
}

UN_ACTION(un_service_destroy, UN_DELETES("/services/*"), UN_GUARDED)
UN_ACTION(un_service_freeze, UN_POSTS("/services/*/freeze", un_no_members), UN_SLOW)
UN_ACTION(un_service_unfreeze, UN_POSTS("/services/*/unfreeze", un_no_members), UN_SLOW)
UN_ACTION(un_service_lock, UN_POSTS("/services/*/lock", un_no_members))
UN_ACTION(un_service_unlock, UN_POSTS("/services/*/unlock", un_no_members), UN_GUARDED)
UN_ACTION(un_service_adopt, UN_POSTS("/services/*/adopt", un_no_members))

#define PATCHES(members) .method = UN_PATCH, .path = "/services/*", .request = (members)

un_err un_service_resize(un_client *client, const char *id, uint32_t vcpu)
{
    static const un_endpoint resize = { PATCHES(un_kept_vcpu) };

    return un_begin_kept(client, &resize, id, (un_kept){ .number = vcpu }, NULL);
}

un_err un_service_set_unfreeze_on_demand(un_client *client, const char *id, bool enabled)
{
    static const un_member members[] = {
        UN_MEMBER("unfreeze_on_demand", un_give_bool, un_kept, flag), { 0 }
    };
    static const un_endpoint set = { PATCHES(members) };

    return un_begin_kept(client, &set, id, (un_kept){ .flag = enabled }, NULL);
}

un_err un_service_set_freeze_page(un_client *client, const char *id, bool shown)
{
    static const un_member members[] = { UN_MEMBER("show_freeze_page", un_give_bool, un_kept, flag),
                                         { 0 } };
    static const un_endpoint set = { PATCHES(members) };

    return un_begin_kept(client, &set, id, (un_kept){ .flag = shown }, NULL);
}

un_err un_service_redeploy(un_client *client, const char *id, const un_bootstrap *bootstrap)
{
    static const un_member members[] = {
        UN_MEMBER("bootstrap", give_bootstrap_command, un_bootstrap, command),
        UN_MEMBER("bootstrap_content", un_give_source, un_bootstrap, script),
        UN_ARRAY("input_files", un_give_files, un_bootstrap, files, file_count),
        { 0 },
    };
    static const un_endpoint redeploy = { UN_POSTS("/services/*/redeploy", members), UN_SLOW };

    return un_begin(client, &redeploy, id, bootstrap, NULL);
}

static void put_all(un_client *client, un_writer *head)
{
    un_put(head, client->call.kept.flag ? "?all=true" : NULL);
}

un_err un_service_logs(un_client *client, const char *id, bool all, un_sink sink)
{
    static const un_field fields[] = { UN_ROW("log", un_take_changing_stream, UN_STREAM_OUT),
                                       { 0 } };
    static const un_hooks hooks = { .put_query = put_all };
    static const un_endpoint logs = { "/services/*/logs", .reply = fields, .hooks = &hooks };

    return un_begin_text(client, &logs, id, (un_kept){ .flag = all }, sink);
}

un_err un_service_execute(un_client *client, const char *id, const un_command *command,
                          un_result *result)
{
    static const un_member members[] = {
        UN_MEMBER("command", un_give_required_source, un_command, text),
        UN_NUMBER("timeout", un_give_limit, un_command, timeout_ms, UN_COMMAND_TIMEOUT_MS),
        UN_ARRAY("input_files", un_give_files, un_command, files, file_count),
        { 0 },
    };
    static const un_endpoint execute = { UN_POSTS("/services/*/execute", members),
                                         .flags = UN_ANSWERS_AT_ONCE, .reply = un_result_fields,
                                         .conclude = un_conclude_job };

    return un_begin_command(client, &execute, id, command, result);
}

/* Of the three members, only the one for the action is sent; and it is sent even when empty. */
static UN_GIVER(give_domains)
{
    static const un_member as_array = UN_ARRAY("", NULL, un_domain_change, domains, domain_count);
    const un_domain_change *change = value;

    if (change->action != member->extra) {
        return change->action <= UN_DOMAINS_REPLACE;
    }
    if (change->domain_count == 0) {
        part->before = "[]";
        return true;
    }
    return un_give_texts(part, &change->domains, &as_array);
}

un_err un_service_change_domains(un_client *client, const char *id, const un_domain_change *change,
                                 un_name *item, un_each each, void *context)
{
    static const un_member members[] = {
        { "add", give_domains, 0, UN_DOMAINS_ADD },
        { "remove", give_domains, 0, UN_DOMAINS_REMOVE },
        { "custom_domains", give_domains, 0, UN_DOMAINS_REPLACE },
        { 0 },
    };
    static const un_field fields[] = {
        UN_ROW("custom_domains", un_take_list, 0),
        UN_ROW("domains", un_take_list, 0),
        { 0 },
    };
    static const un_listing put = { { "/services/*/domains", members, .method = UN_PUT,
                                      .reply = fields },
                                    un_name_fields,
                                    sizeof *item };
    un_err started = un_begin_list(client, &put, id, item, each, context);

    if (started == UN_PENDING) {
        client->call.arguments = change;
    }
    return started;
}
