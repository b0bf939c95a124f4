#include <un/snapshot.h>

#include "api/resource.h"

static const un_field snapshot_fields[] = {
    UN_FIELD("id", un_take_spare_id, un_snapshot, id),
    UN_FIELD("snapshot_id", un_take_id, un_snapshot, id),
    UN_FIELD("name", un_take_text, un_snapshot, name),
    UN_FIELD("status", un_take_text, un_snapshot, status),
    UN_FIELD("source_type", un_take_text, un_snapshot, source_type),
    UN_FIELD("source_id", un_take_id, un_snapshot, source_id),
    UN_FIELD("container_name", un_take_text, un_snapshot, container_name),
    UN_FIELD("locked", un_take_true, un_snapshot, locked),
    UN_FIELD("hot", un_take_true, un_snapshot, hot),
    UN_FIELD("size_bytes", un_take_large, un_snapshot, size),
    UN_FIELD("created_at", un_take_time, un_snapshot, created_at),
    { 0 },
};

un_err un_snapshot_create(un_client *client, un_kind source, const char *source_id,
                          const un_snapshot_spec *spec, un_snapshot *snapshot)
{
    static const un_member members[] = {
        UN_MEMBER("hot", un_give_bool, un_snapshot_spec, hot),
        UN_MEMBER("name", un_give_text, un_snapshot_spec, name),
        UN_MEMBER("ttl", un_give_number, un_snapshot_spec, ttl_s),
        { 0 },
    };
    static const un_endpoint of_session = { UN_POSTS("/sessions/*/snapshot", members),
                                            UN_CREATES(snapshot_fields, un_snapshot) };
    static const un_endpoint of_service = { UN_POSTS("/services/*/snapshot", members),
                                            UN_CREATES(snapshot_fields, un_snapshot) };
    un_err started = un_begin(client, source == UN_KIND_SESSION ? &of_session : &of_service,
                              source_id, spec, snapshot);
    bool known = source == UN_KIND_SESSION || source == UN_KIND_SERVICE;

    return started != UN_PENDING || known ? started : un_end_with(client, UN_CAUSE_FIELD);
}

un_err un_snapshot_list(un_client *client, un_snapshot *item, un_each each, void *context)
{
    static const un_field fields[] = { UN_ROW("snapshots", un_take_list, 0), { 0 } };
    static const un_listing list = { { "/snapshots", .reply = fields },
                                     snapshot_fields,
                                     sizeof *item };

    return un_begin_list(client, &list, NULL, item, each, context);
}

un_err un_snapshot_get(un_client *client, const char *id, un_snapshot *snapshot)
{
    static const un_endpoint get = { "/snapshots/*", UN_GIVES(snapshot_fields, un_snapshot) };

    return un_begin(client, &get, id, NULL, snapshot);
}

UN_ACTION(un_snapshot_delete, UN_DELETES("/snapshots/*"), UN_GUARDED)
UN_ACTION(un_snapshot_lock, UN_POSTS("/snapshots/*/lock", un_no_members))
UN_ACTION(un_snapshot_unlock, UN_POSTS("/snapshots/*/unlock", un_no_members), UN_GUARDED)
UN_ACTION(un_snapshot_restore, UN_POSTS("/snapshots/*/restore", NULL), UN_SLOW)

un_err un_snapshot_clone(un_client *client, const char *id, const un_clone_spec *spec,
                         un_clone *clone)
{
    static const un_member members[] = {
        UN_MEMBER("type", un_give_kind, un_clone_spec, kind),
        UN_MEMBER("name", un_give_text, un_clone_spec, name),
        UN_MEMBER("shell", un_give_text, un_clone_spec, shell),
        UN_MEMBER("ports", un_give_ports, un_clone_spec, ports),
        { 0 },
    };
    static const un_field fields[] = {
        UN_FIELD("session_id", un_take_id, un_clone, id),
        UN_FIELD("service_id", un_take_id, un_clone, id),
        UN_FIELD("id", un_take_spare_id, un_clone, id),
        { 0 },
    };
    static const un_endpoint post = { UN_POSTS("/snapshots/*/clone", members),
                                      UN_CREATES(fields, un_clone) };

    return un_begin(client, &post, id, spec, clone);
}
