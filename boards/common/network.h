/* lwIP on the board's Ethernet: an address from DHCP, and the time from SNTP. */
#ifndef NETWORK_H
#define NETWORK_H

#include <stdbool.h>
#include <stdint.h>

/* Begin asking for an address, and then for the time. False if the board has no Ethernet. */
bool network_start(const char *time_server);

/* Feed lwIP. With nothing to feed it and a timeout, sleep for a moment. */
void network_poll(uint32_t timeout_ms);

bool network_has_address(void);

/* Seconds since 1970, or 0 until a time server has answered. */
uint32_t network_time(void);

/* For lwipopts.h. */
uint32_t network_random(void);
void network_set_time(uint32_t unix_time);

#endif
