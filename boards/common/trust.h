/* An image's algorithms and default anchors. It links trust_full.c or trust_smallest.c. */
#ifndef TRUST_H
#define TRUST_H

#include <un/tls.h>

extern un_tls_profile *const trust_profile;
extern const un_anchors trust_anchors;

#endif
