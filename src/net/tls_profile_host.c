#include "net/tls_profile.h"

#define AES_SUITES                                                                        \
    BR_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, BR_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, \
        BR_TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, BR_TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
#define CHACHA20_SUITES \
    BR_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, BR_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256

void un_tls_profile_host(un_tls *tls)
{
    static const uint16_t aes_first[] = { AES_SUITES, CHACHA20_SUITES };
    static const uint16_t chacha20_first[] = { CHACHA20_SUITES, AES_SUITES };
    br_ssl_engine_context *engine = &tls->client.eng;

    if (br_aes_x86ni_ctr_get_vtable()) {
        UN_TLS_SET_SUITES(tls, aes_first);
    } else {
        UN_TLS_SET_SUITES(tls, chacha20_first);
    }
    br_ssl_engine_set_default_aes_gcm(engine);
    br_ssl_engine_set_default_chapol(engine);
    br_ssl_engine_set_prf_sha384(engine, br_tls12_sha384_prf);

    un_tls_offer_curves(tls, &br_ec_all_m31,
                        UN_TLS_CURVE(curve25519) | UN_TLS_CURVE(secp256r1) |
                            UN_TLS_CURVE(secp384r1));
    un_tls_accept_hash(tls, br_sha384_ID, &br_sha384_vtable);
    un_tls_accept_hash(tls, br_sha512_ID, &br_sha512_vtable);
    un_tls_accept_ecdsa(tls, br_ecdsa_i31_vrfy_asn1, &br_ec_all_m31);
    un_tls_accept_rsa(tls, br_rsa_i31_pkcs1_vrfy);
}
