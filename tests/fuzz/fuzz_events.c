/* The event stream of the platform's logs. */
#include "fuzz.h"

static un_log_lines lines;

static bool fold_line(void *digest)
{
    return fuzz_fold(digest, lines.source, strlen(lines.source) + 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char head[] = "HTTP/1.1 200 OK\r\n\r\n";
    const un_log_query query = { 0 };
    char *wire = fuzz_copy(head, sizeof head - 1, size);
    uint64_t digest = 0;

    memcpy(wire + sizeof head - 1, data, size);
    lines = (un_log_lines){ { fuzz_fold, &digest }, fold_line };

    un_client *client =
        fuzz_client((uint8_t *)wire, sizeof head - 1 + size, 9 * fuzz_piece_size(data, size) - 8);

    /* Nothing in a stream ends the following; only the refused reconnection does. */
    REQUIRE(un_wait(client, un_logs_follow(client, &query, &lines)) == UN_ERR_TLS);
    free(wire);
    return 0;
}
