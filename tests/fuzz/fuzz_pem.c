/* PEM text; and the input as a certificate's DER, since few mutations of base64 get that far. */
#include <un/anchors.h>
#include <un/text.h>

#include "fuzz.h"

static uint64_t digest_of(const char *text, size_t size, size_t piece)
{
    enum {
        STORAGE_SIZE = UN_ANCHORS_SIZE(1)
    };
    char *storage = fuzz_copy("", 0, STORAGE_SIZE);
    un_anchor_loader loader;
    un_anchors anchors = { NULL, 0 };
    uint64_t digest = 0;

    un_anchor_loader_init(&loader, storage, STORAGE_SIZE);
    for (size_t at = 0; at < size; at += piece) {
        un_anchor_loader_feed(&loader, text + at, piece < size - at ? piece : size - at);
    }
    un_anchor_loader_finish(&loader, &anchors);
    for (size_t i = 0; i < anchors.count; i++) {
        const br_x509_pkey *key = &anchors.items[i].pkey;

        fuzz_fold(&digest, anchors.items[i].dn.data, anchors.items[i].dn.len);
        if (key->key_type == BR_KEYTYPE_RSA) {
            fuzz_fold(&digest, key->key.rsa.n, key->key.rsa.nlen);
            fuzz_fold(&digest, key->key.rsa.e, key->key.rsa.elen);
        } else {
            fuzz_fold(&digest, key->key.ec.q, key->key.ec.qlen);
        }
    }
    free(storage);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char begin[] = "-----BEGIN CERTIFICATE-----\n";
    static const char end[] = "\n-----END CERTIFICATE-----";
    char *text = fuzz_copy(begin, sizeof begin - 1, size / 3 * 4 + 4 + sizeof end);
    size_t length = sizeof begin - 1 + un_base64_encode(text + sizeof begin - 1, data, size);

    digest_of((const char *)data, size, fuzz_piece_size(data, size));
    memcpy(text + length, end, sizeof end);
    length += sizeof end - 1;
    digest_of(text, length, length);
    free(text);
    return 0;
}
