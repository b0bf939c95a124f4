/* Stream 1 MiB up and a 1 MiB artifact down, far more than RAM holds, and check both hashes. */
#include <stdio.h>
#include <string.h>

#include "device.h"

#define SIZE (1024 * 1024)
#define DIGEST_DIGITS (2 * br_sha256_SIZE)

static const char script[] = "import hashlib, os\n"
                             "up = open('/tmp/input/log.bin', 'rb').read()\n"
                             "down = os.urandom(len(up))\n"
                             "open('/tmp/artifacts/model.bin', 'wb').write(down)\n"
                             "print(*(hashlib.sha256(x).hexdigest() for x in (up, down)))\n";

/* Stands in for external flash. Any offset must give the same bytes each time. */
static ptrdiff_t read_log(void *context, size_t offset, void *buffer, size_t size)
{
    uint8_t *bytes = buffer;
    size_t count = 0;

    (void)context;
    for (; count < size && offset < SIZE; count++, offset++) {
        bytes[count] = (uint8_t)(offset * 2654435761U >> 24);
    }
    return (ptrdiff_t)count;
}

/* A device would write each piece to flash here. */
static bool write_model(void *hash, const void *data, size_t size)
{
    br_sha256_update(hash, data, size);
    return true;
}

static void hash_log(br_sha256_context *hash)
{
    uint8_t block[256];

    br_sha256_init(hash);
    for (size_t offset = 0; offset < SIZE; offset += sizeof block) {
        br_sha256_update(hash, block, (size_t)read_log(NULL, offset, block, sizeof block));
    }
}

static bool check(const char *name, const br_sha256_context *hash, const char *stated)
{
    uint8_t digest[br_sha256_SIZE];
    char digits[DIGEST_DIGITS + 1];

    br_sha256_out(hash, digest);
    for (size_t i = 0; i < sizeof digest; i++) {
        snprintf(digits + 2 * i, 3, "%02x", digest[i]);
    }

    bool same = memcmp(digits, stated, DIGEST_DIGITS) == 0;

    printf("%s: %u bytes, %s, %s\n", name, (unsigned)hash->count, digits, same ? "ok" : "WRONG");
    return same;
}

int main(void)
{
    static br_sha256_context up;
    static br_sha256_context down;
    static char hashes[2 * (DIGEST_DIGITS + 1) + 1];
    un_client *client = device_start();
    un_buffer printed;
    un_artifacts model;
    const un_file input = { "log.bin", { .read = read_log } };
    const un_job job = {
        .language = "python",
        .code = UN_LITERAL(script),
        .files = &input,
        .file_count = 1,
        .return_artifacts = true,
        .output = { .out = un_buffer_sink(&printed, hashes, sizeof hashes), .artifacts = &model },
    };
    un_result result;

    un_artifacts_init(&model, (un_sink){ write_model, &down }, NULL);
    hash_log(&up);
    br_sha256_init(&down);
    if (un_wait(client, un_execute(client, &job, &result)) != UN_OK) {
        return device_explain();
    }
    return !(check("up", &up, hashes) && check("down", &down, hashes + DIGEST_DIGITS + 1));
}
