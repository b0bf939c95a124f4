/* lwIP for the boards: one Ethernet interface, IPv4, and little memory. */
#ifndef LWIPOPTS_H
#define LWIPOPTS_H

#include "network.h"

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_STATS 0
#define LWIP_SINGLE_NETIF 1
#define LWIP_ICMP 0
#define ARP_TABLE_SIZE 4

/* lwIP 2.1.3 has known faults in both of these. */
#define IP_REASSEMBLY 0
#define TCP_QUEUE_OOSEQ 0
#define IP_FRAG 0

/* Frames in both directions share one static arena, where a small one takes little. It holds a full
 * window each way. */
#define MEM_ALIGNMENT 4
#define MEM_SIZE 6656
#define PBUF_POOL_SIZE 0
#define MEMP_NUM_PBUF 0
#define TCP_MSS 1460
#define TCP_WND (2 * TCP_MSS)
#define TCP_SND_BUF (2 * TCP_MSS)
#define MEMP_NUM_TCP_SEG TCP_SND_QUEUELEN
#define MEMP_NUM_TCP_PCB 2
#define MEMP_NUM_TCP_PCB_LISTEN 0
#define MEMP_NUM_SYS_TIMEOUT (LWIP_NUM_SYS_TIMEOUT_INTERNAL + 2)

/* Without these, ports and sequence numbers repeat after a reboot. */
#define LWIP_RAND() network_random()
#define LWIP_HOOK_TCP_ISN(local_ip, local_port, remote_ip, remote_port) network_random()

#define LWIP_DHCP 1
#define DHCP_DOES_ARP_CHECK 0

#define LWIP_DNS 1
#define DNS_TABLE_SIZE 2
#define DNS_MAX_NAME_LENGTH 128

/* An answer must come from the server asked, and repeat a random number from the request. */
#define SNTP_SERVER_DNS 1
#define SNTP_STARTUP_DELAY 0
#define SNTP_MONITOR_SERVER_REACHABILITY 0
#define SNTP_CHECK_RESPONSE 2
#define SNTP_GET_SYSTEM_TIME_NTP(seconds, fraction) \
    ((seconds) = (s32_t)network_random(), (fraction) = network_random())
#define SNTP_SET_SYSTEM_TIME(seconds) network_set_time(seconds)

#endif
