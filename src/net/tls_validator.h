/* BearSSL's chain validator, with a memory of the last leaf that passed. */
#ifndef UN_NET_TLS_VALIDATOR_H
#define UN_NET_TLS_VALIDATOR_H

#include <un/tls.h>

typedef struct un_tls_validator un_tls_validator;

extern const br_x509_class un_tls_validator_class;

/* The validator is zeroed already. A profile adds the other hashes and the signature algorithms. */
static inline void un_tls_validator_init(un_tls_validator *validator,
                                         const br_ssl_engine_context *engine,
                                         const br_hash_class *sha256)
{
    validator->engine = engine;
    validator->memory = &validator->own_memory;
    validator->vtable = &un_tls_validator_class;
    validator->leaf_hash.vtable = sha256;
    br_x509_minimal_init(&validator->chain, sha256, NULL, 0);
    br_x509_minimal_set_hash(&validator->chain, br_sha256_ID, sha256);
    br_x509_minimal_set_minrsa(&validator->chain, 2048 / 8);
}

static inline void un_tls_validator_trust(un_tls_validator *validator, un_anchors anchors)
{
    validator->chain.trust_anchors = anchors.items;
    validator->chain.trust_anchors_num = anchors.count;
    validator->chain.dn_hash_impl =
        anchors.name_hash ? anchors.name_hash : validator->leaf_hash.vtable;
    validator->memory->verified_at = 0;
}

/* Before every handshake: BearSSL's clock does not advance. */
static inline void un_tls_validator_restart(un_tls_validator *validator, uint32_t unix_time)
{
    const uint32_t day = 86400;
    const uint32_t days_before_1970 = 719528;

    validator->bytes_due = 0;
    validator->now = unix_time;
    br_x509_minimal_set_time(&validator->chain, unix_time / day + days_before_1970,
                             unix_time % day);
}

/* Take the contents of records as they arrive, before the engine does. The engine would pass
 * certificates on in blocks of 256 bytes, and one block can set off two signature checks. */
void un_tls_validator_feed(un_tls_validator *validator, const uint8_t *data, size_t size);

#endif
