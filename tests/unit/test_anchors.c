#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "codec/ascii.h"
#include "net/anchor_der.h"
#include "posix/roots.h"
#include "support/certificates.h"
#include "support/tls_peer.h"

#include "mozilla_roots.inc"

static un_anchor_loader loader;
static un_anchors anchors;
static char storage[1 << 18];
static char text[16384];

static un_anchors_status load_split(const char *pem, size_t split, void *place, size_t size)
{
    un_anchor_loader_init(&loader, place, size);
    un_anchor_loader_feed(&loader, pem, split);
    un_anchor_loader_feed(&loader, pem + split, strlen(pem) - split);
    return un_anchor_loader_finish(&loader, &anchors);
}

static un_anchors_status load(const char *pem)
{
    return load_split(pem, 0, storage, sizeof storage);
}

static bool same_bytes(const void *a, size_t a_size, const void *b, size_t b_size)
{
    return a_size == b_size && memcmp(a, b, a_size) == 0;
}

static bool same_anchor(const br_x509_trust_anchor *a, const br_x509_trust_anchor *b)
{
    const br_rsa_public_key *rsa[] = { &a->pkey.key.rsa, &b->pkey.key.rsa };
    const br_ec_public_key *ec[] = { &a->pkey.key.ec, &b->pkey.key.ec };

    if (!same_bytes(a->dn.data, a->dn.len, b->dn.data, b->dn.len) || a->flags != b->flags ||
        a->pkey.key_type != b->pkey.key_type) {
        return false;
    }
    if (a->pkey.key_type == BR_KEYTYPE_EC) {
        return ec[0]->curve == ec[1]->curve &&
               same_bytes(ec[0]->q, ec[0]->qlen, ec[1]->q, ec[1]->qlen);
    }
    return same_bytes(rsa[0]->n, rsa[0]->nlen, rsa[1]->n, rsa[1]->nlen) &&
           same_bytes(rsa[0]->e, rsa[0]->elen, rsa[1]->e, rsa[1]->elen);
}

static bool loaded(const br_x509_trust_anchor *anchor)
{
    for (size_t i = 0; i < anchors.count; i++) {
        if (same_anchor(&anchors.items[i], anchor)) {
            return true;
        }
    }
    return false;
}

/* Both roots, each after `prefix`, with `line_end` for every line end but the last. */
static const char *both_roots(const char *prefix, const char *line_end)
{
    un_writer writer = { text, text + sizeof text, false };

    for (int i = 0; i < 2; i++) {
        un_put(&writer, prefix);
        for (const char *at = certificate_text(i ? "rsa-root" : "ec-root", ".pem"); at[1]; at++) {
            if (*at == '\n') {
                un_put(&writer, line_end);
            } else {
                un_put_char(&writer, *at);
            }
        }
    }
    un_put_char(&writer, '\0');
    return text;
}

static void the_loader_reads_mozillas_roots_as_bearssl_does(void **state)
{
    (void)state;
    glob_t files;

    assert_int_equal(glob("/usr/share/ca-certificates/mozilla/*.crt", 0, NULL, &files), 0);
    un_anchor_loader_init(&loader, storage, sizeof storage);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");

        un_anchor_loader_feed(&loader, text, fread(text, 1, sizeof text, file));
        fclose(file);
    }
    assert_int_equal(un_anchor_loader_finish(&loader, &anchors), UN_ANCHORS_OK);
    assert_int_equal(anchors.count, files.gl_pathc);
    assert_int_equal(anchors.count, TAs_NUM);
    globfree(&files);
    for (size_t i = 0; i < TAs_NUM; i++) {
        assert_true(loaded(&TAs[i]));
    }
}

static br_x500_name hashed(br_x500_name name, const br_hash_class *hash, uint8_t *digest)
{
    br_hash_compat_context context;

    hash->init(&context.vtable);
    hash->update(&context.vtable, name.data, name.len);
    hash->out(&context.vtable, digest);
    return (br_x500_name){ digest, UN_NAME_DIGEST_SIZE };
}

static void the_built_in_roots_unpack_to_mozillas(void **state)
{
    un_anchors built_in = un_builtin_roots();

    (void)state;
    assert_int_equal(built_in.count, TAs_NUM);
    for (size_t i = 0; i < TAs_NUM; i++) {
        br_x509_trust_anchor pair[] = { TAs[i], built_in.items[i] };
        uint8_t digests[2][UN_NAME_DIGEST_SIZE];

        pair[0].dn = hashed(pair[0].dn, built_in.name_hash, digests[0]);
        pair[1].dn = hashed(pair[1].dn, built_in.name_hash, digests[1]);
        assert_true(same_anchor(&pair[0], &pair[1]));
    }
}

/* In a block of its exact size, so that ASan sees any byte read past it. */
static void no_cut_or_changed_byte_leads_outside_a_certificate(void **state)
{
    static tls_peer peer;
    const br_x509_certificate *whole = &peer.chain[1];
    br_x509_trust_anchor anchor;

    (void)state;
    tls_peer_init(&peer, "rsa");
    for (size_t i = 1; i < whole->data_len; i++) {
        uint8_t *cut = memcpy(malloc(i), whole->data, i);
        uint8_t *changed = memcpy(malloc(whole->data_len), whole->data, whole->data_len);

        assert_false(un_anchor_from_der(&anchor, cut, i));
        for (unsigned value = 0; value <= UINT8_MAX; value++) {
            changed[i] = (uint8_t)value;
            if (un_anchor_from_der(&anchor, changed, whole->data_len)) {
                const br_rsa_public_key *key = &anchor.pkey.key.rsa;

                assert_true(anchor.dn.data + anchor.dn.len <= key->n);
                assert_true(key->e + key->elen <= changed + whole->data_len);
            }
        }
        free(cut);
        free(changed);
    }
}

static void files_as_people_save_them_load_at_every_split(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        { "\n", "\n" },
        { "", "\n" },
        { "", "" },
        { "\xef\xbb\xbf", "\r\n" },
        { "\r# comment\r", "\r" },
        { "\nca: |\n    ", " \n    " },
        { "\nBBEGIN\n-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n", "\n" },
    };
    un_anchors ec = certificate_anchors("ec-root");
    un_anchors rsa = certificate_anchors("rsa-root");

    assert_int_equal(ec.items->pkey.key.ec.curve, BR_EC_secp384r1);
    assert_int_equal(rsa.items->pkey.key.rsa.nlen, 512);
    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        const char *pem = both_roots(rows[i][0], rows[i][1]);

        for (size_t split = 0; pem[split]; split++) {
            assert_int_equal(load_split(pem, split, storage, sizeof storage), UN_ANCHORS_OK);
            assert_true(anchors.count == 2 && loaded(ec.items) && loaded(rsa.items));
            assert_int_equal(loader.skipped, 0);
        }
    }
}

static void damage_to_one_certificate_spares_the_next(void **state)
{
    (void)state;
    un_anchors rsa = certificate_anchors("rsa-root");
    size_t size = strlen(certificate_text("ec-root", ".pem"));

    both_roots("\n", "\n");
    for (size_t i = 0; i < size; i++) {
        char kept = text[i];

        for (const char *damage = "/A*-"; *damage; damage++) {
            text[i] = *damage;
            assert_int_equal(load(text), UN_ANCHORS_OK);
            assert_true(loaded(rsa.items));
        }
        text[i] = kept;
    }
}

static void text_without_a_whole_certificate_gives_none(void **state)
{
    (void)state;
    assert_int_equal(load(""), UN_ANCHORS_NONE);
    assert_int_equal(load(certificate_text("p256", ".key")), UN_ANCHORS_NONE);
    assert_int_equal(load(both_roots("\n# ", "\n")), UN_ANCHORS_NONE);
    assert_int_equal(loader.skipped, 0);
    both_roots("", "\n");
    text[300] = '\0';
    assert_int_equal(load(text), UN_ANCHORS_NONE);
    assert_int_equal(loader.skipped, 1);
}

static void a_leaf_is_no_authority(void **state)
{
    (void)state;
    assert_int_equal(load(certificate_text("p256", ".pem")), UN_ANCHORS_OK);
    assert_int_equal(anchors.count, 2);
    assert_int_equal(anchors.items[0].flags, BR_X509_TA_CA);
    assert_int_equal(anchors.items[1].flags, 0);
}

static void storage_of_any_size_holds_all_or_is_full(void **state)
{
    (void)state;
    un_anchors rsa = certificate_anchors("rsa-root");
    bool fitted = false;

    both_roots("", "\n");
    for (size_t size = 0; size <= UN_ANCHORS_SIZE(2); size++) {
        char *block = malloc(size + 1);
        un_anchors_status status = load_split(text, 0, block + 1, size);

        fitted = fitted || status == UN_ANCHORS_OK;
        assert_int_equal(status, fitted ? UN_ANCHORS_OK : UN_ANCHORS_FULL);
        if (fitted) {
            memset(block + 1 + loader.used, 0, size - loader.used);
            assert_true(anchors.count == 2 && loaded(rsa.items));
        }
        free(block);
    }
    assert_true(fitted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_loader_reads_mozillas_roots_as_bearssl_does),
        cmocka_unit_test(the_built_in_roots_unpack_to_mozillas),
        cmocka_unit_test(no_cut_or_changed_byte_leads_outside_a_certificate),
        cmocka_unit_test(files_as_people_save_them_load_at_every_split),
        cmocka_unit_test(damage_to_one_certificate_spares_the_next),
        cmocka_unit_test(text_without_a_whole_certificate_gives_none),
        cmocka_unit_test(a_leaf_is_no_authority),
        cmocka_unit_test(storage_of_any_size_holds_all_or_is_full),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
