/* Images: published copies of a service or a snapshot, from which services are spawned. */
#ifndef UN_IMAGE_H
#define UN_IMAGE_H

#include <un/service.h>

UN_BEGIN_DECLS

typedef enum {
    UN_PRIVATE = 1,
    UN_UNLISTED,
    UN_PUBLIC
} un_visibility;
typedef enum {
    UN_IMAGES_ALL,
    UN_IMAGES_OWNED,
    UN_IMAGES_SHARED,
    UN_IMAGES_PUBLIC
} un_image_filter;

typedef struct {
    un_kind source; /* a service or a snapshot; it and its id are for publishing only */
    const char *source_id;
    const char *name;        /* may be NULL */
    const char *description; /* may be NULL */
} un_image_spec;

typedef struct {
    char id[UN_ID_SIZE];
    char name[UN_NAME_SIZE];
    char description[UN_MESSAGE_SIZE];
    char status[UN_WORD_SIZE];
    char visibility[UN_WORD_SIZE];
    char source_type[UN_WORD_SIZE];
    char source_id[UN_ID_SIZE];
    char owner[UN_ID_SIZE]; /* a public key */
    bool locked;
    int64_t size, created_at;
} un_image;

un_err un_image_publish(un_client *client, const un_image_spec *spec, un_image *image);
un_err un_image_clone(un_client *client, const char *id, const un_image_spec *spec,
                      un_image *image);
un_err un_image_list(un_client *client, un_image_filter filter, un_image *item, un_each each,
                     void *context);
un_err un_image_get(un_client *client, const char *id, un_image *image);
un_err un_image_delete(un_client *client, const char *id);
un_err un_image_lock(un_client *client, const char *id);
un_err un_image_unlock(un_client *client, const char *id);
un_err un_image_set_visibility(un_client *client, const char *id, un_visibility visibility);

/* Each takes another account's public key, and refuses a secret one. */
un_err un_image_grant(un_client *client, const char *id, const char *public_key);
un_err un_image_revoke(un_client *client, const char *id, const char *public_key);
un_err un_image_transfer(un_client *client, const char *id, const char *public_key);

/* The items are the public keys that have been granted the image. */
un_err un_image_trusted(un_client *client, const char *id, un_name *item, un_each each,
                        void *context);

/* All may be zero. */
typedef struct {
    const char *name;
    const char *bootstrap; /* a command or a URL */
    un_ports ports;
    un_network network;
} un_spawn_spec;

un_err un_image_spawn(un_client *client, const char *id, const un_spawn_spec *spec,
                      un_service *service);

UN_END_DECLS

#endif
