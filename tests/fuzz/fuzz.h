/* What the libFuzzer harnesses share. Where a parser streams, its harness reads each input whole
 * and in pieces, and the two must agree. */
#ifndef UN_TESTS_FUZZ_H
#define UN_TESTS_FUZZ_H

#include <stdlib.h>
#include <string.h>
#include <un/un.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* A block of exactly `size` bytes and `extra` zeros, for ASan to guard. Free it. */
char *fuzz_copy(const void *data, size_t size, size_t extra);

/* A size of piece, from 1 to 64, that follows from the input. */
size_t fuzz_piece_size(const uint8_t *data, size_t size);

/* Fold bytes into the uint64_t that `digest` points to, whatever pieces they come in. */
bool fuzz_fold(void *digest, const void *data, size_t size);

/* A client whose server answers the first request with `data`, and then hangs up. It refuses any
 * later connection for good. */
un_client *fuzz_client(const uint8_t *data, size_t size, size_t piece);

#endif
