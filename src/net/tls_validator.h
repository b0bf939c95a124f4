/* BearSSL's chain validator, with a memory of the last leaf that passed. */
#ifndef UN_NET_TLS_VALIDATOR_H
#define UN_NET_TLS_VALIDATOR_H

#include <un/tls.h>

typedef struct un_tls_validator un_tls_validator;

extern const br_x509_class un_tls_validator_class;

/* The validator is zeroed already. A profile adds the other hashes and the signature algorithms. */
static inline void un_tls_validator_init(un_tls_validator *validator, const br_hash_class *sha256)
{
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
    validator->verified_at = 0;
}

/* BearSSL's clock does not advance, so this comes before every handshake. */
static inline void un_tls_validator_set_time(un_tls_validator *validator, uint32_t unix_time)
{
    const uint32_t day = 86400;
    const uint32_t days_before_1970 = 719528;

    validator->now = unix_time;
    br_x509_minimal_set_time(&validator->chain, unix_time / day + days_before_1970,
                             unix_time % day);
}

#endif
