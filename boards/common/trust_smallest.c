#include "trust.h"

#include "anchors_smallest.inc"

un_tls_profile *const trust_profile = un_tls_profile_smallest;
const un_anchors trust_anchors = { TAs, TAs_NUM };
