#include <un/image.h>

#include "api/resource.h"

static const un_field image_fields[] = {
    UN_FIELD("id", un_take_spare_id, un_image, id),
    UN_FIELD("image_id", un_take_id, un_image, id),
    UN_FIELD("name", un_take_text, un_image, name),
    UN_FIELD("description", un_take_text, un_image, description),
    UN_FIELD("status", un_take_text, un_image, status),
    UN_FIELD("visibility", un_take_text, un_image, visibility),
    UN_FIELD("source_type", un_take_text, un_image, source_type),
    UN_FIELD("source_id", un_take_id, un_image, source_id),
    UN_FIELD("owner_api_key", un_take_text, un_image, owner),
    UN_FIELD("locked", un_take_true, un_image, locked),
    UN_FIELD("size_bytes", un_take_large, un_image, size),
    UN_FIELD("created_at", un_take_time, un_image, created_at),
    { 0 },
};

/* A clone sends only the rows from CLONE_MEMBERS on. */
enum {
    CLONE_MEMBERS = 2
};
static const un_member image_members[] = {
    UN_MEMBER("source_type", un_give_kind, un_image_spec, source),
    UN_MEMBER("source_id", un_give_required_text, un_image_spec, source_id),
    UN_MEMBER("name", un_give_text, un_image_spec, name),
    UN_MEMBER("description", un_give_text, un_image_spec, description),
    { 0 },
};

un_err un_image_publish(un_client *client, const un_image_spec *spec, un_image *image)
{
    static const un_endpoint publish = { UN_POSTS("/images", image_members),
                                         UN_CREATES(image_fields, un_image) };

    return un_begin(client, &publish, NULL, spec, image);
}

un_err un_image_clone(un_client *client, const char *id, const un_image_spec *spec, un_image *image)
{
    static const un_endpoint clone = { UN_POSTS("/images/*/clone", image_members + CLONE_MEMBERS),
                                       UN_CREATES(image_fields, un_image) };

    return un_begin(client, &clone, id, spec, image);
}

un_err un_image_list(un_client *client, un_image_filter filter, un_image *item, un_each each,
                     void *context)
{
    static const char filters[][7] = { "", "owned", "shared", "public" };
    static const un_field fields[] = { UN_ROW("images", un_take_list, 0), { 0 } };
    static const un_listing all = { { "/images", .reply = fields }, image_fields, sizeof *item };
    static const un_listing some = { { "/images/*", .reply = fields }, image_fields, sizeof *item };

    return un_begin_list(client, filter ? &some : &all,
                         filter <= UN_IMAGES_PUBLIC ? filters[filter] : NULL, item, each, context);
}

un_err un_image_get(un_client *client, const char *id, un_image *image)
{
    static const un_endpoint get = { "/images/*", UN_GIVES(image_fields, un_image) };

    return un_begin(client, &get, id, NULL, image);
}

UN_ACTION(un_image_delete, UN_DELETES("/images/*"), UN_GUARDED)
UN_ACTION(un_image_lock, UN_POSTS("/images/*/lock", un_no_members))
UN_ACTION(un_image_unlock, UN_POSTS("/images/*/unlock", un_no_members), UN_GUARDED)

static UN_GIVER(give_visibility)
{
    uint32_t visibility = *(const uint32_t *)value;

    (void)member;
    return visibility && un_part_choice(part, visibility, "private\0unlisted\0public\0");
}

un_err un_image_set_visibility(un_client *client, const char *id, un_visibility visibility)
{
    static const un_member members[] = { UN_MEMBER("visibility", give_visibility, un_kept, number),
                                         { 0 } };
    static const un_endpoint set = { UN_POSTS("/images/*/visibility", members) };

    return un_begin_kept(client, &set, id, (un_kept){ .number = visibility }, NULL);
}

static UN_GIVER(give_public_key)
{
    const char *key = *(const void *const *)value;

    return un_is_word(key) && !un_after(key, "unsb-sk-") && un_give_text(part, &key, member);
}

/* The sources give the member two names. */
static const un_member trust_members[] = {
    UN_MEMBER("trusted_api_key", give_public_key, un_kept, pointer),
    UN_MEMBER("api_key", give_public_key, un_kept, pointer),
    { 0 },
};

un_err un_image_grant(un_client *client, const char *id, const char *public_key)
{
    static const un_endpoint grant = { UN_POSTS("/images/*/grant", trust_members) };

    return un_begin_kept(client, &grant, id, (un_kept){ .pointer = public_key }, NULL);
}

un_err un_image_revoke(un_client *client, const char *id, const char *public_key)
{
    static const un_endpoint revoke = { UN_POSTS("/images/*/revoke", trust_members) };

    return un_begin_kept(client, &revoke, id, (un_kept){ .pointer = public_key }, NULL);
}

un_err un_image_transfer(un_client *client, const char *id, const char *public_key)
{
    static const un_member members[] = { UN_MEMBER("to_api_key", give_public_key, un_kept, pointer),
                                         { 0 } };
    static const un_endpoint transfer = { UN_POSTS("/images/*/transfer", members) };

    return un_begin_kept(client, &transfer, id, (un_kept){ .pointer = public_key }, NULL);
}

un_err un_image_trusted(un_client *client, const char *id, un_name *item, un_each each,
                        void *context)
{
    static const un_field fields[] = { UN_ROW("trusted_keys", un_take_list, 0), { 0 } };
    static const un_listing list = { { "/images/*/trusted", .reply = fields },
                                     un_name_fields,
                                     sizeof *item };

    return un_begin_list(client, &list, id, item, each, context);
}

un_err un_image_spawn(un_client *client, const char *id, const un_spawn_spec *spec,
                      un_service *service)
{
    static const un_member members[] = {
        UN_MEMBER("name", un_give_text, un_spawn_spec, name),
        UN_MEMBER("ports", un_give_ports, un_spawn_spec, ports),
        UN_MEMBER("bootstrap", un_give_text, un_spawn_spec, bootstrap),
        UN_MEMBER("network_mode", un_give_network, un_spawn_spec, network),
        { 0 },
    };
    static const un_endpoint spawn = { UN_POSTS("/images/*/spawn", members),
                                       UN_CREATES(un_service_fields, un_service) };

    return un_begin(client, &spawn, id, spec, service);
}
