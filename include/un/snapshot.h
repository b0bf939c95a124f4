/* Snapshots: the saved state of a session or a service. */
#ifndef UN_SNAPSHOT_H
#define UN_SNAPSHOT_H

#include <un/resource.h>

UN_BEGIN_DECLS

/* All may be zero. */
typedef struct {
    const char *name;
    bool hot; /* do not freeze the source meanwhile */
    uint32_t ttl_s;
} un_snapshot_spec;

typedef struct {
    char id[UN_ID_SIZE];
    char name[UN_NAME_SIZE];
    char status[UN_WORD_SIZE];
    char source_type[UN_WORD_SIZE];
    char source_id[UN_ID_SIZE];
    char container_name[UN_ID_SIZE];
    bool locked, hot;
    int64_t size, created_at;
} un_snapshot;

/* `source` is a session or a service. */
un_err un_snapshot_create(un_client *client, un_kind source, const char *source_id,
                          const un_snapshot_spec *spec, un_snapshot *snapshot);
un_err un_snapshot_list(un_client *client, un_snapshot *item, un_each each, void *context);
un_err un_snapshot_get(un_client *client, const char *id, un_snapshot *snapshot);
un_err un_snapshot_delete(un_client *client, const char *id);
un_err un_snapshot_lock(un_client *client, const char *id);
un_err un_snapshot_unlock(un_client *client, const char *id);

/* Roll the snapshot's source back to it, in place. */
un_err un_snapshot_restore(un_client *client, const char *id);

typedef struct {
    un_kind kind;      /* a session or a service */
    const char *name;  /* a service needs one */
    const char *shell; /* of a session */
    un_ports ports;    /* of a service */
} un_clone_spec;

typedef struct {
    char id[UN_ID_SIZE];
} un_clone;

un_err un_snapshot_clone(un_client *client, const char *id, const un_clone_spec *spec,
                         un_clone *clone);

UN_END_DECLS

#endif
