#include "network.h"

#include <lwip/apps/sntp.h>
#include <lwip/dhcp.h>
#include <lwip/etharp.h>
#include <lwip/init.h>
#include <lwip/sys.h>
#include <lwip/timeouts.h>
#include <netif/ethernet.h>

#include "board.h"

/* Bounds a poll on a flooded network. */
#define FRAMES_PER_POLL 8

static struct netif ethernet;
static uint32_t clock_s, clock_read_ms;

u32_t sys_now(void)
{
    return board_now_ms();
}

/* For ports, sequence numbers and query ids. Keys never come from here. */
uint32_t network_random(void)
{
    uint32_t number = board_now_ms();

    (void)board_entropy(&number, sizeof number);
    return number;
}

void network_set_time(uint32_t unix_time)
{
    clock_s = unix_time;
    clock_read_ms = board_now_ms();
}

uint32_t network_time(void)
{
    uint32_t passed_s = (board_now_ms() - clock_read_ms) / 1000;

    if (clock_s) {
        clock_s += passed_s;
        clock_read_ms += passed_s * 1000;
    }
    return clock_s;
}

static err_t send_frame(struct netif *netif, struct pbuf *frame)
{
    (void)netif;
    board_ethernet_send(frame);
    return ERR_OK;
}

static err_t start_ethernet(struct netif *netif)
{
    netif->output = etharp_output;
    netif->linkoutput = send_frame;
    netif->mtu = 1500;
    netif->hwaddr_len = ETH_HWADDR_LEN;
    netif->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_LINK_UP;
    return board_ethernet_start(netif->hwaddr) ? ERR_OK : ERR_IF;
}

bool network_start(const char *time_server)
{
    lwip_init();
    if (!netif_add_noaddr(&ethernet, NULL, start_ethernet, ethernet_input)) {
        return false;
    }
    netif_set_default(&ethernet);
    netif_set_up(&ethernet);
    sntp_setservername(0, time_server);
    return dhcp_start(&ethernet) == ERR_OK;
}

bool network_has_address(void)
{
    return dhcp_supplied_address(&ethernet);
}

void network_poll(uint32_t timeout_ms)
{
    struct pbuf *frame;
    int frames = 0;

    while (frames < FRAMES_PER_POLL && (frame = board_ethernet_receive()) != NULL) {
        (void)ethernet_input(frame, &ethernet);
        frames++;
    }
    sys_check_timeouts();
    if (!sntp_enabled() && network_has_address()) {
        sntp_init();
    }
    if (!frames && timeout_ms) {
        board_sleep();
    }
}
