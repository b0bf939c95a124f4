#include "support/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codec/ascii.h"

simulation sim;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many of `size` bytes may move now. */
static size_t allowance(size_t size)
{
    if (sim.fault && sim.moved == sim.fault_at) {
        sim.broken = sim.fault;
        sim.fault = SIM_NO_FAULT;
    }
    size = smaller(size, sim.piece);
    return sim.broken ? 0 : sim.fault ? smaller(size, sim.fault_at - sim.moved) : size;
}

static void answer(void)
{
    size_t turn = sim.request_count++;
    sim_request *request = &sim.requests[smaller(turn, UN_COUNT(sim.requests) - 1)];

    memcpy(request->text, sim.incoming, sizeof request->text);
    request->body = strstr(request->text, "\r\n\r\n") + 4;
    request->at_ms = sim.now_ms;
    request->connection = sim.connections;
    for (turn = smaller(turn, UN_COUNT(sim.replies) - 1); turn && !sim.replies[turn];) {
        turn--;
    }
    sim.reply = sim.serve ? sim.serve(request) : sim.replies[turn];
    memset(sim.incoming, 0, sizeof sim.incoming);
    sim.incoming_size = 0;
}

static bool request_is_whole(void)
{
    const char *end = strstr(sim.incoming, "\r\n\r\n");
    const char *length = strstr(sim.incoming, "Content-Length: ");

    return end && sim.incoming_size == (size_t)(end + 4 - sim.incoming) +
                                           (length ? strtoul(length + 16, NULL, 10) : 0);
}

static int sim_connect(un_transport *transport, const char *host, uint16_t port)
{
    (void)transport, (void)host, (void)port;
    sim.connections += !sim.open;
    sim.open = true;
    return sim.connect_result;
}

static int sim_send(un_transport *transport, const void *data, size_t size)
{
    (void)transport;
    if (sim.early_after && sim.reply) {
        return sim.hung_up ? -UN_CAUSE_BROKEN : -UN_WANT_WRITE;
    }
    size = allowance(size);
    if (size == 0) {
        return sim.broken == SIM_STALL ? -UN_WANT_WRITE : -UN_CAUSE_BROKEN;
    }
    if (sim.incoming_size < sizeof sim.incoming - 1) {
        memcpy(sim.incoming + sim.incoming_size, data,
               smaller(size, sizeof sim.incoming - 1 - sim.incoming_size));
    }
    sim.incoming_size += size;
    sim.moved += size;
    if (request_is_whole() || (sim.early_after && sim.incoming_size >= sim.early_after)) {
        answer();
    }
    return (int)size;
}

static int sim_receive(un_transport *transport, void *buffer, size_t size)
{
    size_t left = sim.reply ? strcspn(sim.reply, SIM_HANG_UP) : 0;

    (void)transport;
    if (left == 0 && !sim.broken) {
        return sim.hung_up || (sim.reply && *sim.reply) ? -UN_CAUSE_CLOSED : -UN_WANT_READ;
    }
    if (sim.now_ms < sim.ready_ms) {
        return -UN_WANT_READ;
    }
    size = allowance(smaller(size, left));
    if (size == 0) {
        return sim.broken == SIM_STALL ? -UN_WANT_READ
               : sim.broken == SIM_CUT ? -UN_CAUSE_CLOSED
                                       : -UN_CAUSE_BROKEN;
    }
    memcpy(buffer, sim.reply, size);
    sim.reply += size;
    sim.moved += size;
    sim.ready_ms = sim.now_ms + sim.drip_ms;
    return (int)size;
}

static void sim_close(un_transport *transport)
{
    (void)transport;
    sim.open = sim.hung_up = false;
    sim.broken = SIM_NO_FAULT;
    sim.reply = NULL;
    memset(sim.incoming, 0, sizeof sim.incoming);
    sim.incoming_size = 0;
}

static void sim_sleep(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    (void)transport;
    if (events && sim.ready_ms > sim.now_ms) {
        timeout_ms = (uint32_t)smaller(timeout_ms, sim.ready_ms - sim.now_ms);
    }
    sim.now_ms += timeout_ms;
}

/* It begins just before it wraps, as a device's does after 49 days. */
static uint32_t sim_now_ms(void *context)
{
    (void)context;
    return sim.now_ms - 100;
}

static uint32_t sim_unix_time(void *context)
{
    (void)context;
    return sim.unix_time + sim.now_ms / 1000;
}

static bool sim_entropy(void *context, void *buffer, size_t size)
{
    static uint32_t state = 1;

    (void)context;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525 + 1013904223;
        ((uint8_t *)buffer)[i] = (uint8_t)(state >> 24);
    }
    return true;
}

un_client *sim_reset(const char *const *replies)
{
    static const un_transport_ops ops = { sim_connect, sim_send,  NULL,
                                          sim_receive, sim_close, sim_sleep };
    const un_config config = {
        .platform = &sim.platform,
        .api = { &sim.transport, "api.test", 443, NULL },
        .portal = { &sim.transport, "portal.test", 443, NULL },
        .public_key = "unsb-pk-xxxx-xxxx-xxxx-xxxx",
        .secret_key = SIM_SECRET,
        .work = sim.work,
        .work_size = sizeof sim.work,
    };

    memset(&sim, 0, sizeof sim);
    sim.transport = (un_transport){ &ops, 0, true };
    sim.platform = (un_platform){ sim_now_ms, sim_unix_time, sim_entropy, NULL, NULL };
    sim.piece = SIZE_MAX;
    sim.unix_time = SIM_TIME;
    for (size_t i = 0; replies[i]; i++) {
        sim.replies[i] = replies[i];
    }
    un_init(&sim.client, &config);
    return &sim.client;
}

const char *sim_reply(int status, const char *headers, const char *body)
{
    static char storage[64][4096];
    static size_t next;
    char *text = storage[next++ % UN_COUNT(storage)];

    snprintf(text, sizeof storage[0], "HTTP/1.1 %d X\r\n%sContent-Length: %zu\r\n\r\n%s", status,
             headers, strlen(body), body);
    return text;
}

un_err sim_wait(un_err started)
{
    return un_wait(&sim.client, started);
}
