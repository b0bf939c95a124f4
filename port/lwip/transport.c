/* lwIP calls back with events; the transport's functions find them recorded in the link. */
#include <un/lwip.h>

#include <lwip/dns.h>
#include <lwip/tcp.h>
#include <string.h>

#if NO_SYS
#define LOCK()
#define UNLOCK()
#else
#include <lwip/tcpip.h>
#define LOCK() LOCK_TCPIP_CORE()
#define UNLOCK() UNLOCK_TCPIP_CORE()
#endif

static un_lwip *link_of(un_transport *transport)
{
    return (un_lwip *)transport;
}

static err_t wake(un_lwip *link)
{
#if !NO_SYS
    if (!link->woken) {
        sys_sem_signal(&link->wakeup);
    }
#endif
    link->woken = true;
    return ERR_OK;
}

static void fail(un_lwip *link, un_cause cause, err_t error)
{
    link->failure = cause;
    link->transport.detail = (int)error;
    wake(link);
}

/* lwIP has freed the pcb already. */
static void on_error(void *context, err_t error)
{
    un_lwip *link = context;

    link->pcb = NULL;
    fail(link, link->connected ? UN_CAUSE_BROKEN : UN_CAUSE_CONNECT, error);
}

static err_t on_connected(void *context, struct tcp_pcb *pcb, err_t error)
{
    un_lwip *link = context;

    (void)pcb, (void)error;
    link->connected = true;
    return wake(link);
}

/* The window opens only as bytes are read, so it bounds what is held here. */
static err_t on_received(void *context, struct tcp_pcb *pcb, struct pbuf *data, err_t error)
{
    un_lwip *link = context;

    (void)pcb, (void)error;
    if (!data) {
        link->finished = true;
    } else if (link->received) {
        pbuf_cat(link->received, data);
    } else {
        link->received = data;
    }
    return wake(link);
}

static err_t on_sent(void *context, struct tcp_pcb *pcb, u16_t size)
{
    (void)pcb, (void)size;
    return wake(context);
}

/* Nothing else tells a writer that others have freed memory. */
static err_t on_tick(void *context, struct tcp_pcb *pcb)
{
    (void)pcb;
    return wake(context);
}

static void open_connection(un_lwip *link, const ip_addr_t *address)
{
    struct tcp_pcb *pcb = tcp_new_ip_type(IP_GET_TYPE(address));
    err_t error = ERR_MEM;

    link->pcb = pcb;
    if (pcb) {
        tcp_arg(pcb, link);
        tcp_err(pcb, on_error);
        tcp_recv(pcb, on_received);
        tcp_sent(pcb, on_sent);
        tcp_poll(pcb, on_tick, 1);
        tcp_nagle_disable(pcb);
        error = tcp_connect(pcb, address, link->port, on_connected);
    }
    if (error != ERR_OK) {
        fail(link, UN_CAUSE_CONNECT, error);
    }
}

/* The answer may be to a query that was given up, for this name or another. */
static void on_resolved(const char *name, const ip_addr_t *address, void *context)
{
    un_lwip *link = context;

    if (!link->resolving || lwip_strnicmp(name, link->host, DNS_MAX_NAME_LENGTH) != 0) {
        return;
    }
    link->resolving = false;
    if (address) {
        open_connection(link, address);
    } else {
        fail(link, UN_CAUSE_DNS, ERR_VAL);
    }
}

static void resolve(un_lwip *link)
{
    ip_addr_t address;
    err_t error = dns_gethostbyname(link->host, &address, on_resolved, link);

    link->resolving = true;
    if (error != ERR_INPROGRESS) {
        on_resolved(link->host, error == ERR_OK ? &address : NULL, link);
    }
}

/* The result of an operation that moved nothing. */
static int held_up(const un_lwip *link, un_cause otherwise)
{
    return -(int)(link->failure ? link->failure : otherwise);
}

static int link_connect(un_transport *transport, const char *host, uint16_t port)
{
    un_lwip *link = link_of(transport);

    LOCK();
    if (!link->host) {
        link->failure = UN_CAUSE_NONE;
        link->host = host;
        link->port = port;
        transport->detail = 0;
        resolve(link);
    }

    int result = link->connected ? 0 : held_up(link, UN_WANT_WRITE);

    UNLOCK();
    return result;
}

/* Small writes gather into whole segments, until a flush or until there is no more room. */
static int link_send(un_transport *transport, const void *data, size_t size)
{
    un_lwip *link = link_of(transport);
    int result = 0;

    LOCK();
    if (link->pcb) {
        /* One segment at a time: lwIP's memory may never hold a whole send buffer. */
        u16_t room = (u16_t)LWIP_MIN(tcp_sndbuf(link->pcb), TCP_MSS);
        u16_t taken = (u16_t)LWIP_MIN(size, room);

        if (taken && tcp_write(link->pcb, data, taken, TCP_WRITE_FLAG_COPY) == ERR_OK) {
            result = taken;
        } else {
            (void)tcp_output(link->pcb);
        }
    }
    if (!result) {
        result = held_up(link, UN_WANT_WRITE);
    }
    UNLOCK();
    return result;
}

/* What lwIP cannot send now, its timers send later. */
static int link_flush(un_transport *transport)
{
    un_lwip *link = link_of(transport);

    LOCK();
    if (link->pcb) {
        (void)tcp_output(link->pcb);
    }

    int result = held_up(link, UN_CAUSE_NONE);

    UNLOCK();
    return result;
}

static int link_receive(un_transport *transport, void *buffer, size_t size)
{
    un_lwip *link = link_of(transport);
    u16_t count = 0;

#if NO_SYS
    /* After a sleep or a long step, the reply or the connection's end may wait in the driver. */
    if (!link->received) {
        link->poll(0);
    }
#endif
    LOCK();
    if (link->received) {
        count = pbuf_copy_partial(link->received, buffer, (u16_t)LWIP_MIN(size, INT16_MAX), 0);
        link->received = pbuf_free_header(link->received, count);
        if (link->pcb) {
            tcp_recved(link->pcb, count);
        }
    }

    int result = count ? count : link->finished ? -UN_CAUSE_CLOSED : held_up(link, UN_WANT_READ);

    UNLOCK();
    return result;
}

/* A reset frees everything now. After tcp_close, a silent peer would hold the pcb and the unsent
 * data for minutes, and the next connection might find no memory. */
static void link_close(un_transport *transport)
{
    un_lwip *link = link_of(transport);

    LOCK();
    if (link->pcb) {
        tcp_err(link->pcb, NULL);
        tcp_abort(link->pcb);
    }
    if (link->received) {
        pbuf_free(link->received);
    }
    link->pcb = NULL;
    link->received = NULL;
    link->host = NULL;
    link->failure = UN_CAUSE_CLOSED;
    link->resolving = link->connected = link->finished = false;
    UNLOCK();
}

static void link_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    un_lwip *link = link_of(transport);

    LOCK();
    if (events & UN_WANT_READ && link->received) {
        timeout_ms = 0;
    }
    UNLOCK();
#if NO_SYS
    link->poll(link->woken ? 0 : timeout_ms);
#else
    /* To lwIP, no timeout means for ever. */
    if (timeout_ms) {
        (void)sys_arch_sem_wait(&link->wakeup, timeout_ms);
    }
#endif
    LOCK();
    link->woken = false;
    UNLOCK();
}

static un_transport *init(un_lwip *link)
{
    static const un_transport_ops ops = {
        link_connect, link_send, link_flush, link_receive, link_close, link_wait,
    };

    memset(link, 0, sizeof *link);
    link->transport.ops = &ops;
    link->failure = UN_CAUSE_CLOSED;
    return &link->transport;
}

#if NO_SYS
un_transport *un_lwip_init(un_lwip *link, un_lwip_poll *poll)
{
    un_transport *transport = init(link);

    link->poll = poll;
    return transport;
}
#else
un_transport *un_lwip_init(un_lwip *link)
{
    un_transport *transport = init(link);

    return sys_sem_new(&link->wakeup, 0) == ERR_OK ? transport : NULL;
}
#endif
