/* Only certificates that the user trusts come here; a server's go to BearSSL. Its decoder, which
 * interprets byte code, would take as long over a system's bundle as all the rest of a job. */
#include "net/anchor_der.h"

#include <string.h>

enum {
    BOOLEAN = 0x01,
    INTEGER = 0x02,
    BIT_STRING = 0x03,
    OCTET_STRING = 0x04,
    OID = 0x06,
    SEQUENCE = 0x30,
    ISSUER_ID = 0x81,
    SUBJECT_ID = 0x82,
    VERSION = 0xa0,
    EXTENSIONS = 0xa3
};

#define OID_RSA "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01"
#define OID_EC "\x2a\x86\x48\xce\x3d\x02\x01"
#define OID_P256 "\x2a\x86\x48\xce\x3d\x03\x01\x07"
#define OID_P384 "\x2b\x81\x04\x00\x22"
#define OID_P521 "\x2b\x81\x04\x00\x23"
#define OID_BASIC_CONSTRAINTS "\x55\x1d\x13"

#define IS(bytes, literal) equal(bytes, literal, sizeof(literal) - 1)

typedef struct {
    uint8_t *at;
    size_t size;
} span;

static bool equal(span bytes, const void *other, size_t size)
{
    return bytes.at && bytes.size == size && memcmp(bytes.at, other, size) == 0;
}

/* Step over the next element if it is whole and has this tag, and give its contents. Otherwise
 * give an empty span at NULL, from which nothing can be taken in turn. */
static span take(span *from, uint8_t tag)
{
    const span none = { NULL, 0 };

    if (from->size < 2 || from->at[0] != tag) {
        return none;
    }

    size_t size = from->at[1];
    size_t head = 2;

    if (size >= 0x80) {
        head += size - 0x80;
        if (head == 2 || head > 4 || head > from->size) {
            return none;
        }
        size = head == 3 ? from->at[2] : (size_t)from->at[2] << 8 | from->at[3];
    }
    if (size > from->size - head) {
        return none;
    }

    span contents = { from->at + head, size };

    from->at += head + size;
    from->size -= head + size;
    return contents;
}

/* Bit strings and positive integers may both start with a zero that is no part of the key. */
static span without_leading_zero(span bytes)
{
    return bytes.size > 0 && bytes.at[0] == 0 ? (span){ bytes.at + 1, bytes.size - 1 } : bytes;
}

static bool read_key(br_x509_pkey *key, span info)
{
    span algorithm = take(&info, SEQUENCE);
    span bits = without_leading_zero(take(&info, BIT_STRING));
    span kind = take(&algorithm, OID);

    if (IS(kind, OID_RSA)) {
        span numbers = take(&bits, SEQUENCE);
        span n = without_leading_zero(take(&numbers, INTEGER));
        span e = without_leading_zero(take(&numbers, INTEGER));

        key->key_type = BR_KEYTYPE_RSA;
        key->key.rsa = (br_rsa_public_key){ n.at, n.size, e.at, e.size };
        return n.size > 0 && n.size <= 4096 / 8 && e.size > 0;
    }

    span name = take(&algorithm, OID);
    int curve = IS(name, OID_P256)   ? BR_EC_secp256r1
                : IS(name, OID_P384) ? BR_EC_secp384r1
                : IS(name, OID_P521) ? BR_EC_secp521r1
                                     : 0;

    key->key_type = BR_KEYTYPE_EC;
    key->key.ec = (br_ec_public_key){ curve, bits.at, bits.size };
    return IS(kind, OID_EC) && curve != 0 && bits.size > 0;
}

static bool names_an_authority(span wrapper)
{
    span extensions = take(&wrapper, SEQUENCE);

    for (span extension; (extension = take(&extensions, SEQUENCE)).at;) {
        if (IS(take(&extension, OID), OID_BASIC_CONSTRAINTS)) {
            take(&extension, BOOLEAN); /* critical */

            span value = take(&extension, OCTET_STRING);
            span constraints = take(&value, SEQUENCE);
            span is_authority = take(&constraints, BOOLEAN);

            return is_authority.size == 1 && is_authority.at[0] != 0;
        }
    }
    return false;
}

/* RFC 5280, section 4.1. */
bool un_anchor_from_der(br_x509_trust_anchor *anchor, uint8_t *der, size_t size)
{
    span whole = { der, size };
    span certificate = take(&whole, SEQUENCE);
    span fields = take(&certificate, SEQUENCE);
    span version = take(&fields, VERSION);

    take(&fields, INTEGER);  /* serial number */
    take(&fields, SEQUENCE); /* signature algorithm */

    span issuer = take(&fields, SEQUENCE);

    take(&fields, SEQUENCE); /* validity */
    anchor->dn.data = fields.at;

    span subject = take(&fields, SEQUENCE);

    if (!subject.at || whole.size > 0) {
        return false;
    }
    anchor->dn.len = (size_t)(fields.at - anchor->dn.data);

    span key = take(&fields, SEQUENCE);
    /* Version 1 has no extensions, and is an authority's if it is its own issuer. */
    bool old_root = !version.at && equal(issuer, subject.at, subject.size);

    take(&fields, ISSUER_ID);
    take(&fields, SUBJECT_ID);
    anchor->flags = old_root || names_an_authority(take(&fields, EXTENSIONS)) ? BR_X509_TA_CA : 0;
    return read_key(&anchor->pkey, key);
}
