/* A device that takes orders from its console, one a line, also while a job is in flight. It
 * answers each with one line of JSON: a job when it ends, the others at once. */
#include <lwip/mem.h>
#include <lwip/memp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <un/anchors.h>

#include "board.h"
#include "device.h"
#include "network.h"

static un_client *client;
static un_job job = { .language = "bash", .code = UN_LITERAL("echo ok") };
static un_result result;
static bool in_flight;

static struct measures {
    unsigned size, sum; /* of the output */
    unsigned connect_us, longest_step_us, job_us;
} measured;

static const un_transport_ops *untimed;
static void *hoard;

static int timed_connect(un_transport *transport, const char *host, uint16_t port)
{
    uint32_t before = board_now_us();
    int outcome = untimed->connect(transport, host, port);

    measured.connect_us += board_now_us() - before;
    return outcome;
}

static bool add_up(void *context, const void *data, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++) {
        measured.sum = measured.sum * 31 + ((const uint8_t *)data)[i];
    }
    measured.size += size;
    return true;
}

static void step(void)
{
    uint32_t before = board_now_us();
    un_err status = un_step(client);
    uint32_t took_us = board_now_us() - before;

    measured.job_us += took_us;
    if (took_us > measured.longest_step_us) {
        measured.longest_step_us = took_us;
    }
    in_flight = status == UN_PENDING;
    if (in_flight) {
        return;
    }
    printf("{\"kind\":\"%s\",\"cause\":\"%s\",\"may_have_run\":%d,\"succeeded\":%d,\"size\":%u,"
           "\"sum\":%u,\"connect_us\":%u,\"longest_step_us\":%u,\"job_us\":%u}\n",
           un_err_text(status), un_cause_text(client->error.cause), client->error.may_have_run,
           un_succeeded(&result), measured.size, measured.sum, measured.connect_us,
           measured.longest_step_us, measured.job_us);
}

static void push(void **list, void *block)
{
    *(void **)block = *list;
    *list = block;
}

static void *pop(void **list)
{
    void *block = *list;

    *list = *(void **)block;
    return block;
}

static unsigned hoard_arena(void)
{
    unsigned blocks = 0;

    for (void *block; (block = mem_malloc(sizeof block)) != NULL; blocks++) {
        push(&hoard, block);
    }
    return blocks;
}

static void release_arena(void)
{
    while (hoard) {
        mem_free(pop(&hoard));
    }
}

/* A level is what can be taken, so that lwIP is built as in any other image. */
static void print_levels(void)
{
    printf("[%u", hoard_arena());
    release_arena();
    for (int pool = 0; pool < MEMP_MAX; pool++) {
        void *taken = NULL;
        unsigned count = 0;

        for (void *block; (block = memp_malloc((memp_t)pool)) != NULL; count++) {
            push(&taken, block);
        }
        while (taken) {
            memp_free((memp_t)pool, pop(&taken));
        }
        printf(",%u", count);
    }
    printf("]\n");
}

static char next_typed(void)
{
    int c;

    while ((c = board_console_get()) < 0) {
        network_poll(1);
    }
    return (char)c;
}

/* PEM text follows the order, up to a NUL. */
static void replace_anchors(void)
{
    static uint8_t storage[2][UN_ANCHORS_SIZE(1)];
    static unsigned spare;
    un_anchor_loader loader;
    un_anchors anchors;

    un_anchor_loader_init(&loader, storage[spare], sizeof storage[spare]);
    for (char c; (c = next_typed()) != '\0';) {
        un_anchor_loader_feed(&loader, &c, 1);
    }
    if (un_anchor_loader_finish(&loader, &anchors) != UN_ANCHORS_OK) {
        stop(2);
    }
    device_trust(anchors);
    spare = !spare;
}

static bool no_entropy(void *context, void *buffer, size_t size)
{
    (void)context, (void)buffer, (void)size;
    return false;
}

static void lose_entropy(void)
{
    static un_platform platform;

    platform = *client->config.platform;
    platform.entropy = no_entropy;
    ((un_tls *)client->config.api.transport)->platform = &platform;
}

static void obey(const char *order, const char *argument)
{
    static char public_key[64];
    static char secret_key[64];
    static char host[64];
    uint32_t number = strtoul(argument, NULL, 10);
    un_config config = client->config;

    if (strcmp(order, "job") == 0) {
        measured = (struct measures){ 0 };
        job.ttl_s = number;
        (void)un_execute(client, &job, &result);
        in_flight = true;
        return;
    }
    if (strcmp(order, "levels") == 0) {
        print_levels();
        return;
    }
    if (strcmp(order, "public_key") == 0) {
        snprintf(public_key, sizeof public_key, "%s", argument);
        client->config.public_key = public_key;
    } else if (strcmp(order, "secret_key") == 0) {
        snprintf(secret_key, sizeof secret_key, "%s", argument);
        client->config.secret_key = secret_key;
    } else if (strcmp(order, "host") == 0) {
        snprintf(host, sizeof host, "%s", argument);
        config.api.host = host;
        (void)un_configure(client, &config);
    } else if (strcmp(order, "anchors") == 0) {
        replace_anchors();
    } else if (strcmp(order, "patience") == 0) {
        client->config.timing.connect_ms = client->config.timing.idle_ms = number;
    } else if (strcmp(order, "disconnect") == 0) {
        un_disconnect(client);
    } else if (strcmp(order, "hoard") == 0) {
        (void)hoard_arena();
    } else if (strcmp(order, "release") == 0) {
        release_arena();
    } else if (strcmp(order, "lose_entropy") == 0) {
        lose_entropy();
    } else {
        stop(2);
    }
    printf("null\n");
}

static void take_typed(char c)
{
    static char line[96];
    static size_t size;

    if (c != '\n' && size < sizeof line - 1) {
        line[size++] = c;
        return;
    }
    line[size] = '\0';
    size = 0;

    char *space = strchr(line, ' ');

    if (space) {
        *space = '\0';
    }
    obey(line, space ? space + 1 : "");
}

int main(void)
{
    static un_transport_ops timed;

    client = device_start();
    untimed = client->config.api.transport->ops;
    timed = *untimed;
    timed.connect = timed_connect;
    client->config.api.transport->ops = &timed;
    job.output.out.write = add_up;
    printf("null\n");

    for (;;) {
        int c = board_console_get();

        if (c >= 0) {
            take_typed((char)c);
        } else if (in_flight) {
            step();
            un_sleep(client, 1);
        } else {
            network_poll(1);
        }
    }
}
