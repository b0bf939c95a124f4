/* The event stream of an agent. */
#include "cli/sandbox/agent_stream.h"
#include "fuzz.h"

static bool finishes(const uint8_t *data, size_t size, size_t piece)
{
    un_sink sink = agent_stream_begin();

    for (size_t at = 0; at < size; at += piece) {
        sink.write(sink.context, data + at, piece < size - at ? piece : size - at);
    }
    return !agent_stream_end();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(finishes(data, size, size) == finishes(data, size, fuzz_piece_size(data, size)));
    return 0;
}
