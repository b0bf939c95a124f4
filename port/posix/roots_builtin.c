/* The roots are stored packed, which saves 21 KB. Each is the start of the SHA-256 of its name; its
 * curve, or 0 for RSA; and its point, or its modulus and exponent, each after its size.
 *
 * A name only says which key to try, and the signature decides. So a short digest is enough. */
#include "posix/roots.h"

#include <string.h>

#include "packed_roots.inc"

static void name_init(const br_hash_class **context)
{
    br_sha256_vtable.init(context);
}

static void name_update(const br_hash_class **context, const void *data, size_t size)
{
    br_sha256_vtable.update(context, data, size);
}

/* BearSSL hashes an anchor's name to compare it with an issuer's. Ours are digests already, and
 * are told by their size, which no real name has. */
static void name_out(const br_hash_class *const *context, void *out)
{
    const br_sha256_context *hash = (const br_sha256_context *)context;
    uint8_t digest[br_sha256_SIZE];

    br_sha256_vtable.out(context, digest);
    memcpy(out, hash->count == UN_NAME_DIGEST_SIZE ? hash->buf : digest, UN_NAME_DIGEST_SIZE);
}

static const br_hash_class name_hash = {
    .context_size = sizeof(br_sha256_context),
    .desc = BR_HASHDESC_OUT(UN_NAME_DIGEST_SIZE),
    .init = name_init,
    .update = name_update,
    .out = name_out,
};

/* A size is one byte, or two if the first has its top bit set. */
static uint8_t *take(uint8_t *at, uint8_t **bytes, size_t *size)
{
    *size = *at++;
    if (*size >= 0x80) {
        *size = (*size - 0x80) << 8 | *at++;
    }
    *bytes = at;
    return at + *size;
}

static void unpack(br_x509_trust_anchor *roots)
{
    uint8_t *at = (uint8_t *)packed_roots;

    for (br_x509_trust_anchor *root = roots; root < roots + ROOT_COUNT; root++) {
        br_rsa_public_key *rsa = &root->pkey.key.rsa;
        br_ec_public_key *ec = &root->pkey.key.ec;
        int curve = at[UN_NAME_DIGEST_SIZE];

        root->dn = (br_x500_name){ at, UN_NAME_DIGEST_SIZE };
        root->flags = BR_X509_TA_CA;
        root->pkey.key_type = curve ? BR_KEYTYPE_EC : BR_KEYTYPE_RSA;
        at += UN_NAME_DIGEST_SIZE + 1;
        if (curve) {
            ec->curve = curve;
            at = take(at, &ec->q, &ec->qlen);
        } else {
            at = take(at, &rsa->n, &rsa->nlen);
            at = take(at, &rsa->e, &rsa->elen);
        }
    }
}

un_anchors un_builtin_roots(void)
{
    static br_x509_trust_anchor roots[ROOT_COUNT];

    if (!roots[0].dn.data) {
        unpack(roots);
    }
    return (un_anchors){ roots, ROOT_COUNT, &name_hash };
}
