/* The commands API against a scripted supervisor: splits, faults and frames that cannot be. */
#include "shell/frames.h"
#include "support/shell_peer.h"
#include "support/unit.h"

#define WIRE(literal) literal, sizeof(literal) - 1

static const char usual[] = "O\1\0\3outO\2\0\3errO\1\0\0O\1\0\4E\0\0\0"
                            "q\0\0\11echo_\0hi\0C\0\0\4/tmpE\7\0\0";

static un_shell shell;
static un_shell_task task;
static un_buffer out;
static un_buffer err;
static char heard[16];

static int hear(un_shell_call *call)
{
    snprintf(heard, sizeof heard, "%zu %s", call->argc, call->argv[1]);
    return 0;
}

static void prepare(size_t piece, const char *answer, size_t size)
{
    peer_reset(piece);
    peer.supervises = true;
    peer_frame(&peer.answer, 0x82, answer, size);
}

static un_err open_shell(void)
{
    return un_wait(&peer.client, un_shell_open(&peer.client, "id", &shell));
}

static un_err run(uint32_t timeout_ms)
{
    static un_shell_handler handler = { "echo_", hear };
    static char out_storage[32];
    static char err_storage[32];

    heard[0] = '\0';
    task = (un_shell_task){ "true", .input = UN_LITERAL("in"), .timeout_ms = timeout_ms };
    task.out = un_buffer_sink(&out, out_storage, sizeof out_storage);
    task.err = un_buffer_sink(&err, err_storage, sizeof err_storage);
    un_shell_register(&shell, &handler);
    return un_wait(&peer.client, un_shell_run(&shell, &task));
}

static bool has_usual_result(void)
{
    return task.outcome == UN_OK && task.exit_code == 7 && out.size == 7 &&
           memcmp(out.data, "outE\0\0\0", 7) == 0 && strcmp(err.data, "err") == 0 &&
           strcmp(shell.cwd, "/tmp") == 0;
}

TEST(frames_read_the_same_at_every_split)
{
    static const char wire[] = "O\1\0\3xyzE\7\0\0C\0\0\1/";

    for (size_t split = 0; split < sizeof wire; split++) {
        un_frame_reader reader = { 0 };
        char text[64];
        un_writer writer = { text, text + sizeof text };

        for (size_t at = 0; at < sizeof wire - 1;) {
            un_frame_piece piece =
                un_frame_read(&reader, wire + at, (at < split ? split : sizeof wire - 1) - at);

            if (piece.first) {
                un_put_char(&writer, (char)piece.type);
                un_put_number(&writer, piece.argument);
            }
            for (size_t i = 0; i < piece.size; i++) {
                un_put_char(&writer, wire[at + i]);
            }
            un_put(&writer, piece.last ? ";" : "");
            at += piece.used;
        }
        un_put_char(&writer, '\0');
        assert_string_equal(text, "O1xyz;E7;C0/;");
    }
}

TEST(a_command_runs_the_same_in_pieces_of_any_size)
{
    for (size_t piece = 1; piece < 300; piece++) {
        prepare(piece, WIRE(usual));
        assert_int_equal(open_shell(), UN_OK);
        assert_string_equal(shell.cwd, "/root");
        CHECK(run(0) == UN_OK && has_usual_result(), "in pieces of %zu", piece);
        assert_string_equal(heard, "2 hi");
    }
}

static void check_fault(sim_fault fault, size_t at)
{
    prepare(SIZE_MAX, WIRE(usual));
    peer.fault = fault;
    peer.fault_at = at;
    if (open_shell() != UN_OK) {
        CHECK(!peer.open && !peer.client.error.may_have_run, "fault %d at %zu", fault, at);
        assert_int_equal(run(0), UN_ERR_NETWORK);
        assert_int_equal(peer.commands, 0);
        return;
    }

    un_err outcome = run(0);

    CHECK(outcome == task.outcome && peer.commands <= 1, "fault %d at %zu", fault, at);
    if (outcome == UN_OK) {
        CHECK(has_usual_result(), "fault %d at %zu gave a wrong success", fault, at);
    } else {
        CHECK(task.exit_code == -1 && !peer.open, "fault %d at %zu", fault, at);
        CHECK(!peer.commands ||
                  (outcome == UN_ERR_OUTCOME_UNKNOWN && peer.client.error.may_have_run),
              "fault %d at %zu hid that the command may have run", fault, at);
    }
}

TEST(a_cut_a_reset_or_a_stall_at_any_byte_is_never_a_wrong_success)
{
    prepare(SIZE_MAX, WIRE(usual));
    assert_int_equal(open_shell(), UN_OK);
    assert_int_equal(run(0), UN_OK);

    size_t total = peer.moved;

    for (size_t at = 0; at < total; at++) {
        check_fault(SIM_CUT, at);
        check_fault(SIM_RESET, at);
        check_fault(SIM_STALL, at);
    }
}

TEST(a_link_that_changes_any_one_value_is_refused)
{
    for (int value = 0; value < 256; value++) {
        prepare(SIZE_MAX, WIRE(usual));
        peer.changed_value = value;
        assert_int_equal(open_shell(), UN_ERR_PROTOCOL);
        assert_int_equal(peer.client.error.cause, UN_CAUSE_SHELL_LINK);
    }
}

TEST(a_shell_that_ends_or_says_nothing_did_not_start)
{
    peer_reset(SIZE_MAX);
    PEER_FRAME(&peer.greeting, 0x81, "{\"type\":\"exit\"}");
    assert_int_equal(open_shell(), UN_ERR_SHELL);
    assert_int_equal(peer.client.error.cause, UN_CAUSE_SHELL_START);

    peer_reset(SIZE_MAX);
    assert_int_equal(open_shell(), UN_ERR_SHELL);
    assert_int_equal(peer.now_ms, 15000);
}

TEST(frames_that_cannot_be_end_the_link)
{
    static const struct {
        const char *name, *wire;
        size_t size;
    } rows[] = {
        { "unknown type", WIRE("?\0\0\0") },
        { "zero type", WIRE("\0\0\0\0") },
        { "a traceback", WIRE("Traceback (most recent call last):") },
        { "an end with a payload", WIRE("E\0\0\1x") },
        { "output of no task", WIRE("o\1\0\1x") },
        { "too much credit", WIRE("A\xff\0\0") },
        { "a call in a call", WIRE("q\0\0\2x\0q\0\0\2x\0") },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        prepare(SIZE_MAX, rows[i].wire, rows[i].size);
        assert_int_equal(open_shell(), UN_OK);
        CHECK(run(0) == UN_ERR_OUTCOME_UNKNOWN && task.cause == UN_CAUSE_SHELL_LINK && !peer.open,
              "%s", rows[i].name);
    }
}

TEST(a_stop_that_is_never_confirmed_ends_the_link)
{
    prepare(SIZE_MAX, "", 0);
    peer.answers_pings = true;
    assert_int_equal(open_shell(), UN_OK);
    assert_int_equal(run(500), UN_ERR_OUTCOME_UNKNOWN);
    assert_int_equal(peer.now_ms, 10500);
    assert_memory_equal(peer.typed.data + peer.typed.size - 4, "K\0\0\0", 4);
}

TEST(a_directory_too_long_to_hold_reads_as_empty)
{
    static char answer[4 + UN_SHELL_CWD_SIZE + 4] = { 'C', 0, UN_SHELL_CWD_SIZE >> 8,
                                                      UN_SHELL_CWD_SIZE & 0xff };

    memset(answer + 4, '/', UN_SHELL_CWD_SIZE);
    answer[4 + UN_SHELL_CWD_SIZE] = 'E';
    prepare(100, answer, sizeof answer);
    assert_int_equal(open_shell(), UN_OK);
    assert_int_equal(run(0), UN_OK);
    assert_string_equal(shell.cwd, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_read_the_same_at_every_split),
        cmocka_unit_test(a_command_runs_the_same_in_pieces_of_any_size),
        cmocka_unit_test(a_cut_a_reset_or_a_stall_at_any_byte_is_never_a_wrong_success),
        cmocka_unit_test(a_link_that_changes_any_one_value_is_refused),
        cmocka_unit_test(a_shell_that_ends_or_says_nothing_did_not_start),
        cmocka_unit_test(frames_that_cannot_be_end_the_link),
        cmocka_unit_test(a_stop_that_is_never_confirmed_ends_the_link),
        cmocka_unit_test(a_directory_too_long_to_hold_reads_as_empty),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
