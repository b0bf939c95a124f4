#include "net/tls_profile.h"

void un_tls_profile_smallest(un_tls *tls)
{
    static const uint16_t suites[] = { BR_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256 };

    UN_TLS_SET_SUITES(tls, suites);
    un_tls_use_small_chacha20(tls);
    un_tls_offer_curves(tls, &br_ec_prime_i15, UN_TLS_CURVE(secp256r1));
    un_tls_accept_hash(tls, br_sha384_ID, &br_sha384_vtable);
    un_tls_accept_ecdsa(tls, br_ecdsa_i15_vrfy_asn1, &br_ec_prime_i15);
}
