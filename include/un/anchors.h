/* Trust anchors from PEM text, which may arrive in pieces of any size. */
#ifndef UN_ANCHORS_H
#define UN_ANCHORS_H

#include <un/state.h>
#include <un/tls.h>

UN_BEGIN_DECLS

typedef enum {
    UN_ANCHORS_OK,
    UN_ANCHORS_NONE, /* the text holds no usable certificate */
    UN_ANCHORS_FULL  /* the storage is too small; no anchors are given */
} un_anchors_status;

/* Enough storage for any one anchor of a public authority. An EC one takes under half of it. */
#define UN_ANCHOR_SIZE 1024

/* About 1.5 KiB, needed only until un_anchor_loader_finish. */
typedef struct {
    size_t skipped; /* certificates that were cut short, damaged or of an unsupported kind */
    size_t used;    /* after finish: the bytes at the start of the storage that hold the anchors */

    /* Private. Names and keys fill the storage upwards, and the anchors downwards. */
    uint8_t *start, *kept, *next;
    br_x509_trust_anchor *anchors;
    size_t count;
    uint8_t phase, matched;
    bool full;
    un_base64_decoder base64;
    br_x509_decoder_context certificate;
} un_anchor_loader;

/* The anchors will live in `storage`, which needs no alignment and must not be that of anchors
 * still in use. */
void un_anchor_loader_init(un_anchor_loader *loader, void *storage, size_t size);

/* Take the next piece. All but CERTIFICATE blocks is ignored, as are line ends and indentation. A
 * certificate that is no authority's is trusted only as a server's own. */
void un_anchor_loader_feed(un_anchor_loader *loader, const void *text, size_t size);

/* Sets *anchors only on success. */
un_anchors_status un_anchor_loader_finish(un_anchor_loader *loader, un_anchors *anchors);

UN_END_DECLS

#endif
