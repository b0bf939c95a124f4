/* A simulated server for a terminal: it accepts the upgrade, can act the supervisor's start, plays
 * a script, and can fail at any byte. Its clock moves only while the client sleeps. */
#ifndef UN_TESTS_SHELL_PEER_H
#define UN_TESTS_SHELL_PEER_H

#include <un/shell.h>

#include "support/sim.h"

typedef struct {
    size_t size;
    char data[16384];
} peer_bytes;

typedef struct {
    un_transport transport;
    un_platform platform;
    un_client client;

    /* For the test to set. */
    size_t piece;       /* the most bytes that one call moves */
    const char *accept; /* in place of the right Sec-WebSocket-Accept */
    bool supervises;    /* answer the line, the byte values and the supervisor */
    int changed_value;  /* the one that is echoed wrong, or -1 */
    bool answers_pings;
    peer_bytes greeting; /* sent with the reply's head */
    peer_bytes answer;   /* sent once the client has ended a task's input */
    sim_fault fault;     /* from fault_at bytes on, in both directions together */
    size_t fault_at;

    /* For the test to read. */
    uint32_t now_ms;
    size_t moved;
    int connections, pings, commands;
    bool open, said_goodbye;
    peer_bytes head, typed, text, pong; /* the request, and the payloads by kind */

    peer_bytes incoming, outgoing;
    size_t delivered, parsed, supervisor_size;
    int stage;
    char work[UN_TERMINAL_WORK_MIN];
} shell_peer;

extern shell_peer peer;

un_client *peer_reset(size_t piece);

void peer_append(peer_bytes *bytes, const void *data, size_t size);

/* Append a server's frame, given its first byte. */
void peer_frame(peer_bytes *bytes, unsigned first, const void *payload, size_t size);
#define PEER_FRAME(bytes, first, literal) peer_frame(bytes, first, literal, sizeof(literal) - 1)

#endif
