#include "trust.h"

#include "anchors_full.inc"

un_tls_profile *const trust_profile = un_tls_profile_board;
const un_anchors trust_anchors = { TAs, TAs_NUM };
