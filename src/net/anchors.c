#include <un/anchors.h>

#include <string.h>

#include "codec/base64.h"

enum {
    OUTSIDE,
    IN_COMMENT,
    IN_DASHES,
    IN_CERTIFICATE
};

#define PIECE_SIZE (UN_ROOMY ? 2048 : 64)

static const char begin[] = "BEGIN CERTIFICATE-";

struct alignment_probe {
    char first;
    br_x509_trust_anchor anchor;
};
#define ALIGNMENT offsetof(struct alignment_probe, anchor)

void un_anchor_loader_init(un_anchor_loader *loader, void *storage, size_t size)
{
    uint8_t *start = storage;
    size_t excess = (uintptr_t)(start + size) % ALIGNMENT;

    memset(loader, 0, sizeof *loader);
    loader->start = loader->kept = loader->next = start;
    loader->full = size < excess;
    loader->anchors = (br_x509_trust_anchor *)(start + size - (loader->full ? 0 : excess));
}

/* Copy bytes into the storage, leaving room for their anchor. NULL once it is full. */
static uint8_t *store(un_anchor_loader *loader, const void *data, size_t size)
{
    uint8_t *place = loader->next;

    if ((size_t)((uint8_t *)loader->anchors - place) < size + sizeof *loader->anchors) {
        loader->full = true;
        return NULL;
    }
    loader->next += size;
    return memcpy(place, data, size);
}

static void store_name(void *loader, const void *data, size_t size)
{
    store(loader, data, size);
}

static void begin_certificate(un_anchor_loader *loader)
{
    loader->next = loader->kept;
    memset(&loader->base64, 0, sizeof loader->base64);
    br_x509_decoder_init(&loader->certificate, store_name, loader);
    loader->phase = IN_DASHES;
}

static void skip_certificate(un_anchor_loader *loader)
{
    loader->skipped++;
    loader->phase = OUTSIDE;
}

static void end_certificate(un_anchor_loader *loader)
{
    const br_x509_pkey *key = br_x509_decoder_get_pkey(&loader->certificate);

    if (!key) {
        skip_certificate(loader);
        return;
    }

    br_x509_trust_anchor anchor = {
        .dn = { loader->kept, (size_t)(loader->next - loader->kept) },
        .flags = br_x509_decoder_isCA(&loader->certificate) ? BR_X509_TA_CA : 0,
        .pkey = *key,
    };

    if (key->key_type == BR_KEYTYPE_RSA) {
        anchor.pkey.key.rsa.n = store(loader, key->key.rsa.n, key->key.rsa.nlen);
        anchor.pkey.key.rsa.e = store(loader, key->key.rsa.e, key->key.rsa.elen);
    } else {
        anchor.pkey.key.ec.q = store(loader, key->key.ec.q, key->key.ec.qlen);
    }
    if (!loader->full) {
        *--loader->anchors = anchor;
        loader->count++;
        loader->kept = loader->next;
    }
    loader->phase = OUTSIDE;
}

/* Takes some of the base64 that starts `text`, and returns how much. */
static size_t read_certificate(un_anchor_loader *loader, const char *text, size_t size)
{
    char piece[PIECE_SIZE];
    size_t taken = size < sizeof piece ? size : sizeof piece;
    const char *dash = memchr(text, '-', taken);

    if (dash) {
        taken = (size_t)(dash - text);
    }

    size_t decoded = taken;

    memcpy(piece, text, taken);
    if (!un_base64_decode(&loader->base64, piece, &decoded)) {
        skip_certificate(loader);
        return 0;
    }
    br_x509_decoder_push(&loader->certificate, piece, decoded);
    /* BearSSL's decoder must not run again after an error. */
    if (loader->certificate.err != 0) {
        skip_certificate(loader);
    } else if (dash) {
        end_certificate(loader);
    }
    return taken;
}

static void read_outside(un_anchor_loader *loader, char c)
{
    if (loader->phase == IN_COMMENT) {
        loader->phase = c == '\n' || c == '\r' ? OUTSIDE : IN_COMMENT;
    } else if (c != begin[loader->matched]) {
        loader->matched = c == begin[0];
        loader->phase = c == '#' ? IN_COMMENT : OUTSIDE;
    } else if (++loader->matched == sizeof begin - 1) {
        loader->matched = 0;
        begin_certificate(loader);
    }
}

void un_anchor_loader_feed(un_anchor_loader *loader, const void *text, size_t size)
{
    const char *bytes = text;
    size_t at = 0;

    while (at < size && !loader->full) {
        if (loader->phase < IN_DASHES) {
            read_outside(loader, bytes[at++]);
        } else if (loader->phase == IN_DASHES && bytes[at] == '-') {
            at++;
        } else {
            loader->phase = IN_CERTIFICATE;
            at += read_certificate(loader, bytes + at, size - at);
        }
    }
}

un_anchors_status un_anchor_loader_finish(un_anchor_loader *loader, un_anchors *anchors)
{
    if (loader->phase >= IN_DASHES) {
        skip_certificate(loader);
    }
    if (loader->full) {
        return UN_ANCHORS_FULL;
    }
    if (loader->count == 0) {
        return UN_ANCHORS_NONE;
    }

    /* Close the gap, so that the caller can use the rest of the storage. */
    uint8_t *place = loader->kept + (0 - (uintptr_t)loader->kept) % ALIGNMENT;
    size_t size = loader->count * sizeof *loader->anchors;

    loader->anchors = memmove(place, loader->anchors, size);
    loader->used = (size_t)(place - loader->start) + size;
    anchors->items = loader->anchors;
    anchors->count = loader->count;
    return UN_ANCHORS_OK;
}
