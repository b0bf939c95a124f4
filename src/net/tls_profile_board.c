/* On a Cortex-M3 the time of a long multiplication depends on the data. So the key exchange uses
 * BearSSL's 15-bit code, and the chain, which holds no secret, the 31-bit code at twice the speed.
 */
#include "net/tls_profile.h"

static void choose_all_but_curves(un_tls *tls)
{
    static const uint16_t suites[] = {
        BR_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
        BR_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
        BR_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
        BR_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
    };
    br_ssl_engine_context *engine = &tls->client.eng;

    UN_TLS_SET_SUITES(tls, suites);
    un_tls_use_small_chacha20(tls);
    br_ssl_engine_set_gcm(engine, &br_sslrec_in_gcm_vtable, &br_sslrec_out_gcm_vtable);
    br_ssl_engine_set_aes_ctr(engine, &br_aes_ct_ctr_vtable);
    br_ssl_engine_set_ghash(engine, br_ghash_ctmul32);

    un_tls_accept_hash(tls, br_sha384_ID, &br_sha384_vtable);
    un_tls_accept_ecdsa(tls, br_ecdsa_i31_vrfy_asn1, &br_ec_prime_i31);
    un_tls_accept_rsa(tls, br_rsa_i31_pkcs1_vrfy);
}

void un_tls_profile_board(un_tls *tls)
{
    choose_all_but_curves(tls);
    br_ssl_engine_set_ec(&tls->client.eng, &br_ec_p256_m15);
}

void un_tls_profile_board_p384(un_tls *tls)
{
    choose_all_but_curves(tls);
    un_tls_offer_curves(tls, &br_ec_prime_i15, UN_TLS_CURVE(secp256r1) | UN_TLS_CURVE(secp384r1));
}
