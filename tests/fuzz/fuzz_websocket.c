#include "fuzz.h"
#include "net/websocket.h"

static uint64_t digest_of(const uint8_t *data, size_t size, size_t step)
{
    un_websocket_reader reader = { 0 };
    un_websocket_piece piece;
    uint64_t digest = 0;

    for (size_t at = 0; at < size; at += piece.used) {
        size_t count = step < size - at ? step : size - at;

        if (un_websocket_read(&reader, (const char *)data + at, count, &piece)) {
            return ~digest;
        }
        REQUIRE(piece.used >= 1 && piece.used <= count &&
                (!piece.size || piece.size == piece.used));
        fuzz_fold(&digest, data + at, piece.size);
        fuzz_fold(&digest, &piece.opcode, piece.last);
    }
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(digest_of(data, size, size) == digest_of(data, size, fuzz_piece_size(data, size)));
    return 0;
}
