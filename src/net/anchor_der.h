#ifndef UN_NET_ANCHOR_DER_H
#define UN_NET_ANCHOR_DER_H

#include <un/tls.h>

/* Find a certificate's subject, its key, and whether it is an authority's. The anchor points into
 * `der`, in that order. False if it is malformed, or its key is not RSA, P-256, P-384 or P-521. */
bool un_anchor_from_der(br_x509_trust_anchor *anchor, uint8_t *der, size_t size);

#endif
