/* Sessions: containers with a terminal, which end with their time to live. */
#ifndef UN_SESSION_H
#define UN_SESSION_H

#include <un/resource.h>

UN_BEGIN_DECLS

#define UN_SESSION_TTL_S 3600

typedef enum {
    UN_MULTIPLEXER_NONE,
    UN_MULTIPLEXER_TMUX,
    UN_MULTIPLEXER_SCREEN
} un_multiplexer;

/* All may be zero. */
typedef struct {
    const char *shell;          /* "bash" */
    un_multiplexer multiplexer; /* with one, the session outlives its connection */
    un_network network;         /* zerotrust */
    un_os os;
    uint32_t ttl_s; /* 0 means UN_SESSION_TTL_S; or UN_UNLIMITED */
    uint32_t vcpu;
    const un_file *files;
    size_t file_count;
    bool audit; /* record the terminal */
} un_session_spec;

typedef struct {
    char id[UN_ID_SIZE];
    char container_name[UN_ID_SIZE];
    char status[UN_WORD_SIZE];
    char shell[UN_WORD_SIZE];
    char network_mode[UN_WORD_SIZE];
    char service_id[UN_ID_SIZE];
    int32_t remaining_ttl_s, vcpu;
    int64_t created_at;
} un_session;

un_err un_session_create(un_client *client, const un_session_spec *spec, un_session *session);
un_err un_session_list(un_client *client, un_session *item, un_each each, void *context);
un_err un_session_get(un_client *client, const char *id, un_session *session);

/* `artifacts`, which may be NULL, gets the files left in /tmp/artifacts/ and, with `audit`, the
 * recording and the shell's history. */
un_err un_session_delete(un_client *client, const char *id, bool audit, un_artifacts *artifacts);

/* Only a session with a multiplexer can be frozen. */
un_err un_session_freeze(un_client *client, const char *id);
un_err un_session_unfreeze(un_client *client, const char *id);
un_err un_session_boost(un_client *client, const char *id, uint32_t vcpu);
un_err un_session_unboost(un_client *client, const char *id);

/* With the outcomes of un_execute. */
un_err un_session_execute(un_client *client, const char *id, const un_command *command,
                          un_result *result);

UN_END_DECLS

#endif
