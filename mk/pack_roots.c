/* Prints the anchors that `brssl ta` made as the bytes that port/posix/roots_builtin.c unpacks. */
#include <stdio.h>

#include "posix/roots.h"

#include "mozilla_roots.inc"

static void put(const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        printf("%u,", bytes[i]);
    }
}

static void put_sized(const unsigned char *bytes, size_t size)
{
    if (size >= 0x80) {
        printf("%zu,", 0x80 | size >> 8);
    }
    printf("%zu,", size & 0xff);
    put(bytes, size);
}

int main(void)
{
    printf("#define ROOT_COUNT %d\nstatic const uint8_t packed_roots[] = {\n", TAs_NUM);
    for (const br_x509_trust_anchor *root = TAs; root < TAs + TAs_NUM; root++) {
        unsigned char digest[br_sha256_SIZE];
        br_sha256_context hash;

        if (root->flags != BR_X509_TA_CA) {
            fprintf(stderr, "Root %d is no authority's certificate.\n", (int)(root - TAs));
            return 1;
        }
        br_sha256_init(&hash);
        br_sha256_update(&hash, root->dn.data, root->dn.len);
        br_sha256_out(&hash, digest);
        put(digest, UN_NAME_DIGEST_SIZE);
        if (root->pkey.key_type == BR_KEYTYPE_RSA) {
            printf("0,");
            put_sized(root->pkey.key.rsa.n, root->pkey.key.rsa.nlen);
            put_sized(root->pkey.key.rsa.e, root->pkey.key.rsa.elen);
        } else {
            printf("%d,", root->pkey.key.ec.curve);
            put_sized(root->pkey.key.ec.q, root->pkey.key.ec.qlen);
        }
        printf("\n");
    }
    printf("};\n");
    return fflush(stdout) != 0;
}
