/* A whole reply, to a job and to a list: HTTP, JSON, base64, dates and every kind of field. */
#include "fuzz.h"

static un_artifacts artifacts;
static un_service service;

static bool fold_artifact(void *digest)
{
    return fuzz_fold(digest, artifacts.name, strlen(artifacts.name));
}

static bool fold_service(void *digest)
{
    fuzz_fold(digest, service.id, strlen(service.id));
    fuzz_fold(digest, service.name, strlen(service.name));
    fuzz_fold(digest, service.domains, strlen(service.domains));
    fuzz_fold(digest, &service.ports, sizeof service.ports);
    return fuzz_fold(digest, &service.created_at, sizeof service.created_at);
}

/* Of what the calls that succeed deliver. */
static uint64_t digest_of(const uint8_t *data, size_t size, size_t piece)
{
    uint64_t sums[4] = { 0 };
    uint64_t digest = 0;
    const un_job job = { "c", UN_LITERAL(""),
                         .output = {
                             { fuzz_fold, &sums[0] }, { fuzz_fold, &sums[1] }, &artifacts } };
    un_client *client = fuzz_client(data, size, piece);
    un_result result;

    un_artifacts_init(&artifacts, (un_sink){ fuzz_fold, &sums[2] }, fold_artifact);
    if (un_wait(client, un_execute(client, &job, &result)) == UN_OK) {
        REQUIRE(result.exit_code >= 0);
        fuzz_fold(&digest, sums, sizeof sums);
    }
    REQUIRE(client->error.kind == UN_OK || !un_succeeded(&result));
    REQUIRE(memchr(client->error.message, '\0', sizeof client->error.message));
    client = fuzz_client(data, size, piece);
    if (un_wait(client, un_service_list(client, &service, fold_service, &sums[3])) == UN_OK) {
        fuzz_fold(&digest, &sums[3], sizeof sums[3]);
    }
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(digest_of(data, size, SIZE_MAX) == digest_of(data, size, fuzz_piece_size(data, size)));
    return 0;
}
