/* The POSIX port. Most programs need only un_posix_init; its parts follow it.
 *
 *     static un_posix posix;
 *     if (un_posix_init(&posix, NULL) != UN_OK)
 *         return fprintf(stderr, "%s\n", posix.problem), 1;
 *     un_wait(&posix.client, un_execute(&posix.client, &job, &result));
 */
#ifndef UN_POSIX_H
#define UN_POSIX_H

#include <un/client.h>
#include <un/socket.h>
#include <un/tls.h>

UN_BEGIN_DECLS

#define UN_PROBLEM_SIZE 512

/* The system's clocks and entropy, and the CPU's instructions for SHA-256 and base64 if it has
 * them. */
const un_platform *un_posix_platform(void);

typedef struct {
    bool secure; /* https */
    uint16_t port;
    char host[256]; /* an IPv6 address has no brackets */
    char path[128]; /* empty, or with a slash at the start and none at the end */
} un_url;

/* Parse http[s]://HOST[:PORT][/PATH]. Gives NULL, or what is wrong, as static words that follow
 * the URL's name ("has no host"). */
const char *un_url_parse(un_url *url, const char *text);

/* A layer that tunnels through an HTTP proxy with CONNECT. The proxy resolves the server's name. */
typedef struct {
    un_transport transport;
    un_url url; /* of the proxy; the host is empty if its URL was refused */
    const char *no_proxy;

    /* Private. */
    un_transport *under;
    uint8_t phase;
    bool line_is_empty;
    uint16_t status;
    size_t size, done;
    char credentials[1024];
    char buffer[2048];
} un_proxy;

/* `url` is [http://][USER[:PASSWORD]@]HOST[:PORT], percent-encoded, with port 1080 by default.
 * `no_proxy` is borrowed, and may be NULL. Gives NULL, or what is wrong as un_url_parse does; the
 * layer then reaches only the hosts in `no_proxy`. */
const char *un_proxy_init(un_proxy *proxy, un_transport *under, const char *url,
                          const char *no_proxy);

/* Whether a NO_PROXY list exempts the host. As in curl, the list is "*", or names (which cover
 * their subdomains), addresses and CIDR ranges, between commas or spaces. */
bool un_proxy_bypassed(const char *no_proxy, const char *host);

/* The authorities to trust: those in `ca_file`, or if that is NULL in SSL_CERT_FILE, else the
 * system's bundle, else Mozilla's, which are built in. A named file that cannot be used is an
 * error, told in `problem`. Each file is read once, into 1 MiB that the whole process shares; to
 * reload one, use <un/anchors.h>. Any thread may call this. */
bool un_posix_roots(const char *ca_file, un_anchors *anchors, char problem[UN_PROBLEM_SIZE]);

/* NULL or 0 means what the comment says. The keys, the anchors and `work` are borrowed. */
typedef struct {
    const char *public_key;    /* if both keys are NULL, UNSANDBOX_PUBLIC_KEY */
    const char *secret_key;    /* and UNSANDBOX_SECRET_KEY */
    const char *api_url;       /* UNSANDBOX_API_URL, else the service's */
    const char *portal_url;    /* UNSANDBOX_PORTAL_URL, else the service's */
    const char *ca_file;       /* see un_posix_roots */
    const un_anchors *anchors; /* instead of any file */
    void *work;                /* the 16 KiB in un_posix */
    size_t work_size;
    un_timing timing;
} un_posix_options;

/* A client with all that it needs. About 70 KiB: keep it off the stack, and do not move it. */
typedef struct {
    un_client client;
    char problem[UN_PROBLEM_SIZE]; /* why un_posix_init failed; never holds a password */
    un_url api, portal;

    /* One connection at a time, to either server: tls, then https_proxy, then socket. */
    un_socket socket;
    un_tls tls;
    uint8_t tls_output[UN_TLS_OUTPUT_MAX];
    uint8_t work[16384];
    un_proxy https_proxy, http_proxy;
} un_posix;

/* Prepare posix->client, whatever the memory holds; nothing is sent. `options` may be NULL. Proxies
 * come from https_proxy, HTTPS_PROXY, http_proxy, ALL_PROXY and NO_PROXY, as in curl. The
 * environment's strings are borrowed. Gives UN_OK, or UN_ERR_ARGUMENT with posix->problem set.
 * un_disconnect is all the cleaning up there is. */
un_err un_posix_init(un_posix *posix, const un_posix_options *options);

/* To serve several clients with one poll(): after a step that gave UN_PENDING, this fills *entry
 * and lowers *timeout_ms (negative: none so far) to when the client must be stepped anyway. The
 * descriptor changes between steps, and is -1 while there is nothing to watch. */
void un_posix_prepare_poll(const un_posix *posix, struct pollfd *entry, int *timeout_ms);

UN_END_DECLS

#endif
