#include "net/tls_validator.h"

#include <string.h>

#define REMEMBER_SECONDS 3600

static un_tls_validator *validator_of(const br_x509_class *const *context)
{
    return (un_tls_validator *)context;
}

/* The digest covers the anchors and the host too, so a leaf is known only as it was verified. */
static void start_chain(const br_x509_class **context, const char *host)
{
    un_tls_validator *validator = validator_of(context);
    const br_hash_class **hash = &validator->leaf_hash.vtable;
    const uintptr_t anchors[] = { (uintptr_t)validator->chain.trust_anchors,
                                  validator->chain.trust_anchors_num };

    validator->in_leaf = true;
    validator->leaf_is_known = false;
    (*hash)->init(hash);
    (*hash)->update(hash, anchors, sizeof anchors);
    (*hash)->update(hash, host, strlen(host) + 1);
    br_x509_minimal_vtable.start_chain(&validator->chain.vtable, host);
}

void un_tls_validator_feed(un_tls_validator *validator, const uint8_t *data, size_t size)
{
    const br_hash_class **hash = &validator->leaf_hash.vtable;

    if (size > validator->bytes_due) {
        size = validator->bytes_due;
    }
    if (size == 0) {
        return;
    }
    validator->bytes_due -= (uint32_t)size;
    if (validator->in_leaf) {
        (*hash)->update(hash, data, size);
    }
    br_x509_minimal_vtable.append(&validator->chain.vtable, data, size);
}

static void start_cert(const br_x509_class **context, uint32_t size)
{
    un_tls_validator *validator = validator_of(context);

    if (!validator->leaf_is_known) {
        br_x509_minimal_vtable.start_cert(&validator->chain.vtable, size);
        validator->bytes_due = size;
        /* The rest of the piece that the engine is in the middle of. */
        un_tls_validator_feed(validator, validator->engine->hbuf_in, validator->engine->hlen_in);
    }
}

/* These bytes have come through un_tls_validator_feed already. */
static void append(const br_x509_class **context, const unsigned char *data, size_t size)
{
    (void)context;
    (void)data;
    (void)size;
}

static void end_cert(const br_x509_class **context)
{
    un_tls_validator *validator = validator_of(context);
    const br_hash_class **hash = &validator->leaf_hash.vtable;
    uint8_t digest[br_sha256_SIZE];

    if (validator->leaf_is_known) {
        return;
    }
    br_x509_minimal_vtable.end_cert(&validator->chain.vtable);

    /* A clock that went back makes the age huge. */
    if (validator->in_leaf && validator->now - validator->memory->verified_at < REMEMBER_SECONDS) {
        (*hash)->out(hash, digest);
        validator->leaf_is_known = memcmp(digest, validator->memory->digest, sizeof digest) == 0;
    }
    validator->in_leaf = false;
}

static unsigned end_chain(const br_x509_class **context)
{
    un_tls_validator *validator = validator_of(context);
    const br_hash_class **hash = &validator->leaf_hash.vtable;
    unsigned error = br_x509_minimal_vtable.end_chain(&validator->chain.vtable);

    /* Having seen the leaf alone, BearSSL says "not trusted" if all else about it is in order. */
    if (validator->leaf_is_known) {
        return error == BR_ERR_X509_NOT_TRUSTED ? 0 : error;
    }
    if (error == 0) {
        (*hash)->out(hash, validator->memory->digest);
        validator->memory->verified_at = validator->now;
    }
    return error;
}

static const br_x509_pkey *get_pkey(const br_x509_class *const *context, unsigned *usages)
{
    return br_x509_minimal_vtable.get_pkey(&validator_of(context)->chain.vtable, usages);
}

const br_x509_class un_tls_validator_class = {
    sizeof(un_tls_validator), start_chain, start_cert, append, end_cert, end_chain, get_pkey,
};
