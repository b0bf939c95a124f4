#include <un/anchors.h>

#include <string.h>

#include "codec/base64.h"
#include "net/anchor_der.h"

enum {
    OUTSIDE,
    IN_COMMENT,
    IN_DASHES,
    IN_CERTIFICATE
};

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

static void begin_certificate(un_anchor_loader *loader)
{
    loader->next = loader->kept;
    memset(&loader->base64, 0, sizeof loader->base64);
    loader->phase = IN_DASHES;
}

static void skip_certificate(un_anchor_loader *loader)
{
    loader->skipped++;
    loader->phase = OUTSIDE;
}

/* Move a part of the certificate down to what is kept. Parts come in the order they lie in. */
static void keep(un_anchor_loader *loader, uint8_t **part, size_t size)
{
    *part = memmove(loader->kept, *part, size);
    loader->kept += size;
}

static void end_certificate(un_anchor_loader *loader)
{
    br_x509_trust_anchor *anchor = loader->anchors - 1;
    br_x509_pkey *key = &anchor->pkey;

    if (!un_anchor_from_der(anchor, loader->kept, (size_t)(loader->next - loader->kept))) {
        skip_certificate(loader);
        return;
    }
    keep(loader, &anchor->dn.data, anchor->dn.len);
    if (key->key_type == BR_KEYTYPE_RSA) {
        keep(loader, &key->key.rsa.n, key->key.rsa.nlen);
        keep(loader, &key->key.rsa.e, key->key.rsa.elen);
    } else {
        keep(loader, &key->key.ec.q, key->key.ec.qlen);
    }
    loader->anchors = anchor;
    loader->count++;
    loader->phase = OUTSIDE;
}

/* Takes some of the base64 that starts `text`, and returns how much. */
static size_t read_certificate(un_anchor_loader *loader, const char *text, size_t size)
{
    size_t room = (size_t)((uint8_t *)loader->anchors - loader->next);

    if (room <= sizeof *loader->anchors) {
        loader->full = true;
        return 0;
    }
    room -= sizeof *loader->anchors;

    const char *dash = memchr(text, '-', size < room ? size : room);
    size_t taken = dash ? (size_t)(dash - text) : size < room ? size : room;
    size_t decoded = taken;

    memcpy(loader->next, text, taken);
    if (!un_base64_decode(&loader->base64, (char *)loader->next, &decoded)) {
        skip_certificate(loader);
        return 0;
    }
    loader->next += decoded;
    if (dash) {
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
    *anchors = (un_anchors){ loader->anchors, loader->count, NULL };
    return UN_ANCHORS_OK;
}
