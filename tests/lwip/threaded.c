/* The port as under an RTOS: lwIP has a thread, the driver another, and two more each run jobs on a
 * client of their own. Ethernet frames are the datagrams of standard input.
 *
 * Usage: threaded HOST PUBLIC_KEY SECRET_KEY CA_PEM_TEXT */
#include <lwip/dhcp.h>
#include <lwip/etharp.h>
#include <lwip/tcpip.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <un/anchors.h>
#include <un/lwip.h>
#include <un/un.h>
#include <unistd.h>

enum {
    WORKERS = 2,
    JOBS = 4,
    INPUT_SIZE = 20000
};

typedef struct {
    pthread_t thread;
    un_lwip link;
    un_tls tls;
    un_client client;
    uint8_t tls_output[UN_TLS_OUTPUT_MIN];
    char work[UN_WORK_MIN];
    char input[INPUT_SIZE], output[INPUT_SIZE + 1];
} worker;

static struct netif ethernet;

static uint32_t now_ms(void *context)
{
    (void)context;
    return sys_now();
}

static uint32_t unix_time(void *context)
{
    (void)context;
    return (uint32_t)time(NULL);
}

static bool entropy(void *context, void *buffer, size_t size)
{
    (void)context;
    return getentropy(buffer, size) == 0;
}

static err_t send_frame(struct netif *netif, struct pbuf *frame)
{
    uint8_t bytes[1514];

    (void)netif;
    return write(0, bytes, pbuf_copy_partial(frame, bytes, sizeof bytes, 0)) < 0 ? ERR_IF : ERR_OK;
}

static void receive_frames(void *unused)
{
    uint8_t bytes[1514];

    (void)unused;
    for (ssize_t size; (size = read(0, bytes, sizeof bytes)) > 0;) {
        struct pbuf *frame = pbuf_alloc(PBUF_RAW, (u16_t)size, PBUF_POOL);

        if (frame && (pbuf_take(frame, bytes, (u16_t)size) || tcpip_input(frame, &ethernet))) {
            pbuf_free(frame);
        }
    }
}

static err_t start_ethernet(struct netif *netif)
{
    netif->output = etharp_output;
    netif->linkoutput = send_frame;
    netif->mtu = 1500;
    netif->hwaddr[0] = 2;
    netif->hwaddr_len = ETH_HWADDR_LEN;
    netif->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_LINK_UP;
    return ERR_OK;
}

static void join_network(void)
{
    tcpip_init(NULL, NULL);
    LOCK_TCPIP_CORE();
    netif_set_default(netif_add_noaddr(&ethernet, NULL, start_ethernet, tcpip_input));
    netif_set_up(&ethernet);
    dhcp_start(&ethernet);
    sys_thread_new("driver", receive_frames, NULL, 0, 0);
    while (!dhcp_supplied_address(&ethernet)) {
        UNLOCK_TCPIP_CORE();
        sys_msleep(5);
        LOCK_TCPIP_CORE();
    }
    UNLOCK_TCPIP_CORE();
}

/* Each job echoes a file, and every second one is on a new connection. */
static void *run_jobs(void *context)
{
    worker *self = context;
    const un_file file = { "text", { self->input, sizeof self->input } };
    un_job job = { "bash", UN_LITERAL("cat /tmp/input/text"), &file, 1 };

    for (int number = 0; number < JOBS; number++) {
        un_buffer echo;
        un_result result;
        un_err status;

        job.output.out = un_buffer_sink(&echo, self->output, sizeof self->output);
        status = un_wait(&self->client, un_execute(&self->client, &job, &result));
        printf("%s\n", status ? un_cause_text(self->client.error.cause)
                       : echo.total == INPUT_SIZE && !memcmp(self->input, echo.data, INPUT_SIZE)
                           ? "echoed"
                           : "altered");
        if (number % 2) {
            un_disconnect(&self->client);
        }
    }
    return NULL;
}

int main(int count, char **arguments)
{
    static const un_platform platform = { now_ms, unix_time, entropy };
    static worker workers[WORKERS];
    static uint8_t storage[UN_ANCHORS_SIZE(1)];
    un_anchor_loader loader;
    un_anchors anchors;

    if (count != 5) {
        return 2;
    }
    un_anchor_loader_init(&loader, storage, sizeof storage);
    un_anchor_loader_feed(&loader, arguments[4], strlen(arguments[4]));
    if (un_anchor_loader_finish(&loader, &anchors) != UN_ANCHORS_OK) {
        return 2;
    }
    join_network();

    for (size_t i = 0; i < WORKERS; i++) {
        worker *self = &workers[i];
        const un_tls_config tls = { un_lwip_init(&self->link), &platform,
                                    un_tls_profile_board,      anchors,
                                    self->tls_output,          sizeof self->tls_output };
        const un_config config = {
            .platform = &platform,
            .api = { un_tls_init(&self->tls, &tls), arguments[1], 443 },
            .public_key = arguments[2],
            .secret_key = arguments[3],
            .work = self->work,
            .work_size = sizeof self->work,
        };

        for (size_t at = 0; at < INPUT_SIZE; at++) {
            self->input[at] = (char)('a' + at % (23 + i));
        }
        if (un_init(&self->client, &config) ||
            pthread_create(&self->thread, NULL, run_jobs, self)) {
            return 2;
        }
    }
    for (size_t i = 0; i < WORKERS; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    return 0;
}
