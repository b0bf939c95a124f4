/* The WebSocket's bytes, and the terminal that runs on them. */
#include <stdlib.h>

#include "net/websocket.h"
#include "support/shell_peer.h"
#include "support/unit.h"

#define WIRE(literal) literal, sizeof(literal) - 1
#define ID "unsb-session-0123456789abcdef-0123456789abcdef-0123456789abcdef"

/* A transcript has each payload, and <opcode> after each message; "!" is a refusal. */
static const struct {
    const char *name, *wire;
    size_t size;
    const char *transcript;
} streams[] = {
    { "text", WIRE("\x81\2hi"), "hi<1>" },
    { "empty", WIRE("\x82\0\x82\1x"), "<2>x<2>" },
    { "16-bit length", WIRE("\x82\x7e\0\3xyz"), "xyz<2>" },
    { "64-bit length", WIRE("\x82\x7f\0\0\0\0\0\0\0\3xyz\x81\0"), "xyz<2><1>" },
    { "huge length", WIRE("\x82\x7f\x7f\0\0\1\0\0\0\1xy\x81"), "xy\x81" },
    { "fragments", WIRE("\1\1x\0\0\0\1y\x80\0\x82\1z"), "xy<1>z<2>" },
    { "ping between fragments", WIRE("\2\1x\x89\2pp\x80\1y"), "xpp<9>y<2>" },
    { "pong and close", WIRE("\x8a\1p\x88\2\3\xe8"), "p<a>\3\xe8<8>" },
    { "masked", WIRE("\x82\x81wxyzz"), "!" },
    { "reserved bit", WIRE("\xc2\1x"), "!" },
    { "unknown opcode", WIRE("\x83\0"), "!" },
    { "unknown control", WIRE("\x8b\0"), "!" },
    { "stray continuation", WIRE("\x80\1x"), "!" },
    { "message in a message", WIRE("\2\1x\x82\1y"), "x!" },
    { "fragmented ping", WIRE("\x09\0"), "!" },
    { "long ping", WIRE("\x89\x7e\0\x7e"), "!" },
    { "negative length", WIRE("\x82\x7f\x80\0\0\0\0\0\0\0"), "!" },
};

/* Each read is in a block of its own size, so that the sanitizer sees any overrun. */
static bool transcribe(un_websocket_reader *reader, const char *wire, size_t size, peer_bytes *out)
{
    char *copy = memcpy(malloc(size ? size : 1), wire, size);
    un_websocket_piece piece;
    un_cause cause = UN_CAUSE_NONE;

    for (size_t at = 0; at < size && !cause; at += piece.used) {
        char mark[8];

        cause = un_websocket_read(reader, copy + at, size - at, &piece);
        peer_append(out, copy + at, piece.size);
        snprintf(mark, sizeof mark, "<%x>", piece.opcode);
        peer_append(out, cause ? "!" : mark, cause ? 1 : piece.last * strlen(mark));
    }
    free(copy);
    return !cause;
}

TEST(frames_read_the_same_however_they_are_split)
{
    static peer_bytes out;

    for (size_t i = 0; i < UN_COUNT(streams); i++) {
        const char *wire = streams[i].wire;

        for (size_t one = 0; one <= streams[i].size; one++) {
            for (size_t two = one; two <= streams[i].size; two++) {
                un_websocket_reader reader = { 0 };

                out.size = 0;
                (void)(transcribe(&reader, wire, one, &out) &&
                       transcribe(&reader, wire + one, two - one, &out) &&
                       transcribe(&reader, wire + two, streams[i].size - two, &out));
                CHECK(strcmp(out.data, streams[i].transcript) == 0, "%s, split at %zu and %zu: %s",
                      streams[i].name, one, two, out.data);
            }
        }
    }
}

TEST(the_keys_are_those_of_the_rfc)
{
    char key[UN_WS_KEY_SIZE];
    char accept[UN_WS_ACCEPT_SIZE];

    un_websocket_keys((const uint8_t *)"the sample nonce", key, accept);
    assert_string_equal(key, "dGhlIHNhbXBsZSBub25jZQ==");
    assert_string_equal(accept, "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
}

TEST(a_sealed_frame_is_masked_and_has_the_shortest_length)
{
    static const uint8_t mask[] = { 0x37, 0xfa, 0x21, 0x3d };
    static uint8_t frame[UN_WS_HEAD_MAX + UN_WS_PAYLOAD_MAX];
    uint8_t *payload = frame + UN_WS_HEAD_MAX;

    memcpy(payload, "Hello", 6);
    assert_int_equal(un_websocket_seal(UN_WS_TEXT, payload, 5, mask), 6);
    assert_memory_equal(payload - 6, "\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58", 12);
    assert_int_equal(un_websocket_seal(UN_WS_BINARY, payload, 125, mask), 6);
    assert_int_equal(un_websocket_seal(UN_WS_BINARY, payload, 126, mask), 8);
    assert_memory_equal(frame, "\x82\xfe\0\x7e", 4);
    assert_int_equal(un_websocket_seal(UN_WS_BINARY, payload, UN_WS_PAYLOAD_MAX, mask), 8);
    assert_memory_equal(frame, "\x82\xfe\xff\xff", 4);
    assert_memory_equal(payload + UN_WS_PAYLOAD_MAX - 3, mask, 3);
}

static un_terminal terminal;
static un_buffer screen;

static un_err converse(void)
{
    static char storage[256];

    terminal.output = un_buffer_sink(&screen, storage, sizeof storage);
    return un_wait(&peer.client, un_terminal_open(&peer.client, ID, &terminal));
}

TEST(a_terminal_runs_the_same_in_pieces_of_any_size)
{
    for (size_t piece = 1; piece < 400; piece++) {
        peer_reset(piece);
        PEER_FRAME(&peer.greeting, 0x02, "one ");
        PEER_FRAME(&peer.greeting, 0x89, "ping");
        PEER_FRAME(&peer.greeting, 0x80, "two ");
        PEER_FRAME(&peer.greeting, 0x81, "{\"was\":{\"type\":\"exit\"},\"type\":\"resized\"}");
        PEER_FRAME(&peer.greeting, 0x81, "{\"type\":\"exit\" no JSON");
        PEER_FRAME(&peer.greeting, 0x81, "{\"type\":\"detached-not\"}");
        PEER_FRAME(&peer.greeting, 0x82, "{\"type\":\"exit\"}");
        PEER_FRAME(&peer.greeting, 0x01, "{ \"type\" : \"det");
        PEER_FRAME(&peer.greeting, 0x80, "\\u0061ched\" }");
        CHECK(converse() == UN_OK, "in pieces of %zu", piece);
        assert_int_equal(terminal.state, UN_TERMINAL_DETACHED);
        assert_string_equal(screen.data, "one two {\"type\":\"exit\"}");
        assert_true(peer.said_goodbye && !peer.open);
    }
    ASSERT_HAS(peer.head.data, "/shell?auth=unsb-pk-xxxx-xxxx-xxxx-xxxx&timestamp=1800000000&sig");
    ASSERT_HAS(peer.head.data, "\r\nX-Signature: ");
}

TEST(the_size_comes_first_and_pings_are_answered)
{
    peer_reset(SIZE_MAX);
    PEER_FRAME(&peer.greeting, 0x89, "old");
    PEER_FRAME(&peer.greeting, 0x89, "latest");
    assert_int_equal(converse(), UN_ERR_TIMEOUT);
    assert_string_equal(peer.text.data, "{\"type\":\"resize\",\"cols\":80,\"rows\":24}");
    assert_string_equal(peer.pong.data, "latest");
}

TEST(a_silent_server_is_pinged_and_then_given_up)
{
    peer_reset(SIZE_MAX);
    assert_int_equal(converse(), UN_ERR_TIMEOUT);
    assert_int_equal(peer.client.error.cause, UN_CAUSE_STALLED);
    assert_int_equal(peer.pings, 1);
    assert_int_equal(peer.now_ms, 60000);
}

TEST(a_quiet_server_that_answers_pings_is_kept_past_any_deadline)
{
    un_client *client = peer_reset(SIZE_MAX);
    un_err outcome;

    peer.answers_pings = true;
    client->config.timing.total_ms = 1000;
    for (outcome = un_terminal_open(client, ID, &terminal);
         outcome == UN_PENDING && peer.now_ms < 3600000; un_sleep(client, UINT32_MAX)) {
        outcome = un_step(client);
    }
    assert_int_equal(outcome, UN_PENDING);
    assert_in_range(peer.pings, 119, 120);
    assert_int_equal(un_cancel(client), UN_ERR_CANCELLED);
    assert_false(peer.open);
}

static size_t paste(void *context, void *buffer, size_t size)
{
    (void)context;
    memset(buffer, 'x', size);
    return peer.typed.size < 5000 ? size : 0;
}

TEST(silence_counts_only_once_a_paste_is_known_to_be_read)
{
    for (int is_read = 0; is_read < 2; is_read++) {
        un_client *client = peer_reset(SIZE_MAX);
        un_terminal pasting = { .input = paste };
        un_err outcome = un_terminal_open(client, ID, &pasting);

        for (; outcome == UN_PENDING && peer.now_ms < 600000; un_sleep(client, UINT32_MAX)) {
            peer.answers_pings = is_read && !peer.pings;
            outcome = un_step(client);
        }
        assert_int_equal(outcome, is_read ? UN_ERR_TIMEOUT : UN_PENDING);
    }
}

TEST(a_close_without_a_last_word_is_a_failure)
{
    peer_reset(SIZE_MAX);
    PEER_FRAME(&peer.greeting, 0x88, "\3\xe8");
    assert_int_equal(converse(), UN_ERR_NETWORK);
    assert_int_equal(terminal.state, UN_TERMINAL_OPEN);
}

TEST(a_wrong_accept_header_is_refused)
{
    peer_reset(SIZE_MAX);
    peer.accept = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";
    assert_int_equal(converse(), UN_ERR_PROTOCOL);
    assert_int_equal(peer.client.error.cause, UN_CAUSE_WEBSOCKET);
    assert_false(peer.open);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_read_the_same_however_they_are_split),
        cmocka_unit_test(the_keys_are_those_of_the_rfc),
        cmocka_unit_test(a_sealed_frame_is_masked_and_has_the_shortest_length),
        cmocka_unit_test(a_terminal_runs_the_same_in_pieces_of_any_size),
        cmocka_unit_test(the_size_comes_first_and_pings_are_answered),
        cmocka_unit_test(a_silent_server_is_pinged_and_then_given_up),
        cmocka_unit_test(a_quiet_server_that_answers_pings_is_kept_past_any_deadline),
        cmocka_unit_test(silence_counts_only_once_a_paste_is_known_to_be_read),
        cmocka_unit_test(a_close_without_a_last_word_is_a_failure),
        cmocka_unit_test(a_wrong_accept_header_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
