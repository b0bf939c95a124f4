#include "fuzz.h"

static un_cause fold_event(void *digest, un_json_event *event)
{
    const uint8_t shape[] = { (uint8_t)event->kind, (uint8_t)event->depth };

    REQUIRE(event->depth <= UN_JSON_DEPTH_MAX);
    fuzz_fold(digest, event->text, event->size);
    fuzz_fold(digest, shape, event->kind != UN_JSON_STRING || event->last ? sizeof shape : 0);
    return UN_CAUSE_NONE;
}

/* 0 unless it is a whole document. */
static uint64_t digest_of(const uint8_t *data, size_t size, size_t piece)
{
    un_json_reader reader = { 0 };
    uint64_t digest = 1;
    un_cause cause = UN_CAUSE_NONE;

    for (size_t at = 0; !cause && at < size; at += piece) {
        size_t count = piece < size - at ? piece : size - at;
        char *copy = fuzz_copy(data + at, count, 0);

        cause = un_json_read(&reader, copy, count, fold_event, &digest);
        free(copy);
    }
    return !cause && un_json_complete(&reader) ? digest : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(digest_of(data, size, size) == digest_of(data, size, fuzz_piece_size(data, size)));
    return 0;
}
