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

/* Enough storage for that many anchors of public authorities, and for the certificate that is being
 * read. An EC anchor takes a third as much as this allows. */
#define UN_ANCHORS_SIZE(count) ((count)*832 + 2048)

/* Needed only until un_anchor_loader_finish. */
typedef struct {
    size_t skipped; /* certificates that were cut short, damaged or of an unsupported kind */
    size_t used;    /* after finish: the bytes at the start of the storage that hold the anchors */

    /* Private. Anchors fill the storage downwards; names, keys and a certificate upwards. */
    uint8_t *start, *kept, *next;
    br_x509_trust_anchor *anchors;
    size_t count;
    uint8_t phase, matched;
    bool full;
    un_base64_decoder base64;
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
