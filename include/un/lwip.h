/* A transport on lwIP's raw TCP API and resolver, built against the firmware's own lwipopts.h.
 *
 * With NO_SYS=1, use the client only from the context that runs lwIP. With NO_SYS=0, use it from
 * any one thread but lwIP's, without holding the core lock: the port takes that itself, and never
 * while TLS computes. */
#ifndef UN_LWIP_H
#define UN_LWIP_H

#include <lwip/opt.h>
#include <lwip/sys.h>
#include <un/port.h>

#if !LWIP_TCP || !LWIP_DNS || !LWIP_CALLBACK_API
#error "un needs LWIP_TCP, LWIP_DNS and LWIP_CALLBACK_API"
#endif
#if !NO_SYS && !LWIP_TCPIP_CORE_LOCKING
#error "un needs LWIP_TCPIP_CORE_LOCKING when lwIP has a thread"
#endif

UN_BEGIN_DECLS

/* The firmware's own: hand lwIP the frames that have arrived, and call sys_check_timeouts. If there
 * were none it may sleep, until the next frame or for `timeout_ms` at most. */
typedef void un_lwip_poll(uint32_t timeout_ms);

/* Make it static: lwIP cannot cancel a DNS query, so an answer may reach it after any close. */
typedef struct {
    un_transport transport; /* its detail is an err_t */

    /* Private. */
    un_cause failure;
    bool resolving, connected;
    bool finished; /* the peer has sent its last byte */
    struct tcp_pcb *pcb;
    struct pbuf *received;
    const char *host; /* NULL while closed */
    uint16_t port;
    bool woken; /* lwIP has called back since the last wait */
#if NO_SYS
    un_lwip_poll *poll;
#else
    sys_sem_t wakeup;
#endif
} un_lwip;

#if NO_SYS
/* Returns &link->transport. `poll` is called to wait, and with 0 before finding nothing to read. */
un_transport *un_lwip_init(un_lwip *link, un_lwip_poll *poll);
#else
/* Returns &link->transport, or NULL if lwIP has no semaphore to give. Call it once for a link. */
un_transport *un_lwip_init(un_lwip *link);
#endif

UN_END_DECLS

#endif
