/* Services: containers that last until they are destroyed. A name will do for an id. */
#ifndef UN_SERVICE_H
#define UN_SERVICE_H

#include <un/resource.h>

UN_BEGIN_DECLS

/* What a service runs when it starts: at most one of `command` and `script`. */
typedef struct {
    const char *command; /* or a URL */
    un_source script;
    const un_file *files;
    size_t file_count;
} un_bootstrap;

/* Only `name` is required. */
typedef struct {
    const char *name; /* its subdomain, unique among all accounts */
    un_bootstrap bootstrap;
    un_ports ports;
    const char *const *domains;
    size_t domain_count;
    un_network network; /* the server's default is semitrusted */
    un_os os;
    uint32_t vcpu;
    const char *type; /* "minecraft", "mumble", "teamspeak", "source", "tcp" or "udp" */
    const char *golden_image;
    bool unfreeze_on_demand;
} un_service_spec;

typedef struct {
    char id[UN_ID_SIZE];
    char name[UN_NAME_SIZE];
    char state[UN_WORD_SIZE];
    char network_mode[UN_WORD_SIZE];
    char container_name[UN_ID_SIZE];
    char url[UN_NAME_SIZE];
    char domains[UN_MESSAGE_SIZE]; /* parted by commas, and ending in "..." if cut */
    un_ports ports;
    bool locked, unfreeze_on_demand;
    int32_t vcpu;
    int64_t disk_used, created_at;
} un_service;

/* The bootstrap runs after the reply. */
un_err un_service_create(un_client *client, const un_service_spec *spec, un_service *service);
un_err un_service_list(un_client *client, un_service *item, un_each each, void *context);
un_err un_service_get(un_client *client, const char *id, un_service *service);
un_err un_service_destroy(un_client *client, const char *id);

un_err un_service_freeze(un_client *client, const char *id);
un_err un_service_unfreeze(un_client *client, const char *id);
un_err un_service_lock(un_client *client, const char *id);
un_err un_service_unlock(un_client *client, const char *id);

/* Reclaim a container whose record the server lost. */
un_err un_service_adopt(un_client *client, const char *id);

un_err un_service_resize(un_client *client, const char *id, uint32_t vcpu);
un_err un_service_set_unfreeze_on_demand(un_client *client, const char *id, bool enabled);
un_err un_service_set_freeze_page(un_client *client, const char *id, bool shown);

/* A zeroed bootstrap runs the stored one again. */
un_err un_service_redeploy(un_client *client, const char *id, const un_bootstrap *bootstrap);

/* The bootstrap's output: `all` of it, or the last 9,000 lines. */
un_err un_service_logs(un_client *client, const char *id, bool all, un_sink sink);

/* With the outcomes of un_execute. Status 409 means that the service is not running, and that the
 * command did not run. */
un_err un_service_execute(un_client *client, const char *id, const un_command *command,
                          un_result *result);

typedef enum {
    UN_DOMAINS_ADD,
    UN_DOMAINS_REMOVE,
    UN_DOMAINS_REPLACE
} un_domain_action;

typedef struct {
    un_domain_action action;
    const char *const *domains;
    size_t domain_count;
} un_domain_change;

/* The items are the domains that the service then has. */
un_err un_service_change_domains(un_client *client, const char *id, const un_domain_change *change,
                                 un_name *item, un_each each, void *context);

/* The vault: a service's environment variables, stored by the server as NAME=VALUE lines. */

#define UN_VAULT_SIZE_MAX 65536

typedef struct {
    bool exists;
    int32_t count;
    int64_t updated_at;
} un_vault;

/* True if there is a variable, no value has a line break, and the lines fit UN_VAULT_SIZE_MAX. */
bool un_vault_can_hold(const un_variable *variables, size_t count);

un_err un_vault_status(un_client *client, const char *id, un_vault *vault);
un_err un_vault_replace(un_client *client, const char *id, const un_variable *variables,
                        size_t count);
un_err un_vault_export(un_client *client, const char *id, un_sink sink);
un_err un_vault_delete(un_client *client, const char *id);

UN_END_DECLS

#endif
