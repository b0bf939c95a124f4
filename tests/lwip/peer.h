/* The far end of lwIP's one interface: a resolver and a TCP server that do as the test says, one
 * packet at a time, on a clock that only the test moves. */
#ifndef UN_TESTS_LWIP_PEER_H
#define UN_TESTS_LWIP_PEER_H

#include <lwip/prot/tcp.h>
#include <stdbool.h>
#include <stddef.h>

#define PEER_ADDRESS "192.0.2.1"

extern struct peer {
    unsigned queries, connections, resets, segments;
    uint16_t window; /* the client's */
    size_t received_size;
    uint8_t received[16384];
} peer;

/* Start lwIP the first time, and forget the former test's traffic. */
void peer_start(void);

void peer_pass_time(uint32_t ms);

/* Answer a query, counted from 0, with the peer's address or with "no such name". */
void peer_answer(unsigned query, bool found);

/* Send a segment that acknowledges all so far. */
void peer_send(unsigned flags, const void *data, size_t size);

/* Accept the connection with four bytes of options, in memory that ends where they do. */
void peer_accept_with_options(const uint8_t options[4]);

#endif
