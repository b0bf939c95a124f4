/* The frames of a shell's supervisor. */
#include "fuzz.h"
#include "shell/frames.h"

static uint64_t digest_of(const uint8_t *data, size_t size, size_t step)
{
    un_frame_reader reader = { 0 };
    uint64_t digest = 0;

    for (size_t at = 0; at < size;) {
        size_t count = step < size - at ? step : size - at;
        un_frame_piece piece = un_frame_read(&reader, (const char *)data + at, count);

        REQUIRE(piece.used >= 1 && piece.used <= count &&
                (!piece.size || piece.size == piece.used));
        fuzz_fold(&digest, data + at, piece.size);
        fuzz_fold(&digest, &piece.type, !piece.in_head && piece.last);
        at += piece.used;
    }
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(digest_of(data, size, size) == digest_of(data, size, fuzz_piece_size(data, size)));
    return 0;
}
