/* A client on a simulated port: a scripted server, a clock that moves only while the client
 * sleeps, and a fault at any byte. */
#ifndef UN_TESTS_SIM_H
#define UN_TESTS_SIM_H

#include <un/un.h>

#define SIM_TIME 1800000000U /* Fri, 15 Jan 2027 08:00:00 GMT */
#define SIM_SECRET "unsb-sk-xxxxx-xxxxx-xxxxx-xxxxx"

/* In place of a reply. After any other, the server hangs up if the text ends in SIM_HANG_UP. */
#define SIM_HANG_UP "\1"
#define SIM_SILENCE ""

typedef enum {
    SIM_NO_FAULT,
    SIM_CUT,
    SIM_RESET,
    SIM_STALL
} sim_fault;

typedef struct {
    char text[4096]; /* its start */
    const char *body;
    uint32_t at_ms;
    int connection;
} sim_request;

typedef struct simulation {
    un_transport transport;
    un_platform platform;
    un_client client;

    /* For the test to set. */
    size_t piece;                                     /* the most bytes that one call moves */
    const char *replies[64];                          /* in turn; the last is repeated */
    const char *(*serve)(const sim_request *request); /* instead of those */
    size_t early_after; /* if not 0: answer after this many bytes, and read no more */
    uint32_t drip_ms;   /* if not 0: the time that each received piece takes */
    uint32_t unix_time;
    int connect_result;
    sim_fault fault; /* once, after fault_at bytes in both directions together */
    size_t fault_at;

    /* For the test to read. */
    uint32_t now_ms;
    int connections;
    size_t moved, request_count;
    sim_request requests[64]; /* those that arrived whole; the last slot is reused */

    bool open, hung_up;
    sim_fault broken;
    const char *reply;
    size_t incoming_size;
    uint32_t ready_ms;
    char incoming[4096];
    char work[UN_WORK_MIN];
} simulation;

extern simulation sim;

/* Begin afresh, with these replies. */
#define SIM(...) sim_reset((const char *const[]){ __VA_ARGS__, NULL })
un_client *sim_reset(const char *const *replies);

/* A reply with a Content-Length, in storage that lasts for the next 63 calls. */
const char *sim_reply(int status, const char *headers, const char *body);
#define SIM_OK(body) sim_reply(200, "", body)

/* un_wait on the simulation's client. */
un_err sim_wait(un_err started);

#endif
