/* A device whose modem does DNS, TCP and TLS. The modem is the test's own, on the console's serial
 * line. It answers each command at once with a number, which is negative for a failure. */
#include <stdio.h>
#include <stdlib.h>
#include <un/un.h>

#include "board.h"
#include "settings.h"

static char read_byte(void)
{
    int c;

    while ((c = board_console_get()) < 0) {
        board_sleep();
    }
    return (char)c;
}

static long long read_answer(void)
{
    char digits[16] = "";

    for (size_t i = 0; i < sizeof digits - 1 && (digits[i] = read_byte()) != '\n'; i++) {
    }
    return strtoll(digits, NULL, 10);
}

static int outcome(long long count, un_cause not_yet, un_cause failure)
{
    return count > 0 ? (int)count : -(int)(count == 0 ? not_yet : failure);
}

static int modem_connect(un_transport *transport, const char *host, uint16_t port)
{
    (void)transport;
    printf("AT+OPEN=%s,%u\n", host, (unsigned)port);

    int opened = outcome(read_answer(), UN_WANT_WRITE, UN_CAUSE_CONNECT);

    return opened > 0 ? 0 : opened;
}

static int modem_send(un_transport *transport, const void *data, size_t size)
{
    (void)transport;
    printf("AT+SEND=%u\n", (unsigned)size);
    for (size_t i = 0; i < size; i++) {
        board_console_put(((const char *)data)[i]);
    }
    return outcome(read_answer(), UN_WANT_WRITE, UN_CAUSE_BROKEN);
}

static int modem_receive(un_transport *transport, void *buffer, size_t size)
{
    (void)transport;
    printf("AT+READ=%u\n", (unsigned)size);

    int count = outcome(read_answer(), UN_WANT_READ, UN_CAUSE_CLOSED);

    for (int i = 0; i < count; i++) {
        ((char *)buffer)[i] = read_byte();
    }
    return count;
}

static void modem_close(un_transport *transport)
{
    (void)transport;
    printf("AT+CLOSE\n");
    (void)read_answer();
}

static void modem_wait(un_transport *transport, unsigned events, uint32_t timeout_ms)
{
    (void)transport, (void)events, (void)timeout_ms;
    board_sleep();
}

static uint32_t now_ms(void *context)
{
    (void)context;
    return board_now_ms();
}

static uint32_t unix_time(void *context)
{
    (void)context;
    printf("AT+TIME\n");
    return (uint32_t)read_answer();
}

static bool entropy(void *context, void *buffer, size_t size)
{
    (void)context;
    return board_entropy(buffer, size);
}

int main(void)
{
    static const un_platform platform = { now_ms, unix_time, entropy };
    static const un_transport_ops ops = {
        modem_connect, modem_send, NULL, modem_receive, modem_close, modem_wait,
    };
    static un_transport modem = { .ops = &ops, .verified = true };
    static un_client client;
    static char work[UN_WORK_MIN];
    const un_config config = {
        .platform = &platform,
        .api = { &modem, settings.host, settings.port },
        .public_key = settings.public_key,
        .secret_key = settings.secret_key,
        .work = work,
        .work_size = sizeof work,
    };
    char text[16];
    un_buffer answer;
    const un_job job = {
        .language = "bash",
        .code = UN_LITERAL("echo $((6 * 7))"),
        .output.out = un_buffer_sink(&answer, text, sizeof text),
    };
    un_result result;

    if (un_init(&client, &config) || un_wait(&client, un_execute(&client, &job, &result))) {
        return 1;
    }
    printf("the job said %s", text);
    return 0;
}
