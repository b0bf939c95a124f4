/* What the profiles are made of. Inline, so that each links only what it names. */
#ifndef UN_NET_TLS_PROFILE_H
#define UN_NET_TLS_PROFILE_H

#include <un/tls.h>

#define UN_TLS_CURVE(name) ((uint32_t)1 << BR_EC_##name)

#define UN_TLS_SET_SUITES(tls, suites) \
    br_ssl_engine_set_suites(&(tls)->client.eng, suites, sizeof(suites) / sizeof *(suites))

/* BearSSL has one set of curves for both the key exchange and the server's own key. */
static inline void un_tls_offer_curves(un_tls *tls, const br_ec_impl *code, uint32_t curves)
{
    tls->curves = *code;
    tls->curves.supported_curves = curves;
    br_ssl_engine_set_ec(&tls->client.eng, &tls->curves);
}

/* Each of these accepts an algorithm both in the handshake and in the chain. */

static inline void un_tls_accept_hash(un_tls *tls, int id, const br_hash_class *hash)
{
    br_ssl_engine_set_hash(&tls->client.eng, id, hash);
    br_x509_minimal_set_hash(&tls->validator.chain, id, hash);
}

static inline void un_tls_accept_ecdsa(un_tls *tls, br_ecdsa_vrfy verify,
                                       const br_ec_impl *chain_curves)
{
    br_ssl_engine_set_ecdsa(&tls->client.eng, verify);
    br_x509_minimal_set_ecdsa(&tls->validator.chain, chain_curves, verify);
}

static inline void un_tls_accept_rsa(un_tls *tls, br_rsa_pkcs1_vrfy verify)
{
    br_ssl_engine_set_rsavrfy(&tls->client.eng, verify);
    br_x509_minimal_set_rsa(&tls->validator.chain, verify);
}

/* Without the 64-bit products whose time depends on the data on a Cortex-M3. */
static inline void un_tls_use_small_chacha20(un_tls *tls)
{
    br_ssl_engine_context *engine = &tls->client.eng;

    br_ssl_engine_set_chapol(engine, &br_sslrec_in_chapol_vtable, &br_sslrec_out_chapol_vtable);
    br_ssl_engine_set_chacha20(engine, br_chacha20_ct_run);
    br_ssl_engine_set_poly1305(engine, br_poly1305_ctmul32_run);
}

#endif
