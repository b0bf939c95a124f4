#include "device.h"

#include <stdio.h>
#include <un/lwip.h>

#include "board.h"
#include "network.h"
#include "settings.h"
#include "trust.h"

/* Long enough for SNTP to ask twice. The client refuses calls until the time comes. */
#define TIME_PATIENCE_MS 20000

static un_lwip tcp;
static un_tls tls;
static un_client client;
static uint8_t tls_output[UN_TLS_OUTPUT_MIN];
static char work[UN_WORK_MIN];

static uint32_t now_ms(void *context)
{
    (void)context;
    return board_now_ms();
}

static uint32_t unix_time(void *context)
{
    (void)context;
    return network_time();
}

static bool entropy(void *context, void *buffer, size_t size)
{
    (void)context;
    return board_entropy(buffer, size);
}

static void require(bool present, const char *what)
{
    if (!present) {
        fputs("this device has no ", stdout);
        puts(what);
        stop(1);
    }
}

static void join_network(void)
{
    uint8_t sample;

    require(board_entropy(&sample, sizeof sample), "entropy");
    require(network_start(settings.time_server), "Ethernet");
    while (!network_time() && board_now_ms() < TIME_PATIENCE_MS) {
        network_poll(1);
    }
    if (!network_has_address()) {
        puts("no address: DHCP has not answered");
    } else if (!network_time()) {
        puts("no time: SNTP has not answered");
    } else if (network_time() < UN_BUILD_TIME) {
        puts("the time is before the build date");
    }
}

un_client *device_start(void)
{
    static const un_platform platform = { now_ms, unix_time, entropy };

    require(settings.mark == SETTINGS_MARK, "settings");
    join_network();

    const un_tls_config tls_config = {
        .under = un_lwip_init(&tcp, network_poll),
        .platform = &platform,
        .profile = trust_profile,
        .anchors = settings.anchors.count ? settings.anchors : trust_anchors,
        .output = tls_output,
        .output_size = sizeof tls_output,
    };
    const un_config config = {
        .platform = &platform,
        .api = { un_tls_init(&tls, &tls_config), settings.host, settings.port },
        .public_key = settings.public_key,
        .secret_key = settings.secret_key,
        .work = work,
        .work_size = sizeof work,
    };

    if (un_init(&client, &config) != UN_OK) {
        stop(device_report());
    }
    return &client;
}

void device_trust(un_anchors anchors)
{
    un_tls_set_anchors(&tls, anchors);
}

int device_explain(void)
{
    printf("failed: %s%s\n", un_cause_text(client.error.cause),
           client.error.may_have_run ? "; the job may have run" : "");
    return 1;
}

int device_report(void)
{
    const un_error *error = &client.error;

    print_number("failed: cause ", error->cause);
    print_number(", detail ", error->detail);
    print_number(", status ", error->status);
    puts(error->may_have_run ? "; the job may have run" : "");
    return 1;
}
