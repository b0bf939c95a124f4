/* The key, and whether the service is up. */
#ifndef UN_ACCOUNT_H
#define UN_ACCOUNT_H

#include <un/resource.h>

UN_BEGIN_DECLS

/* A number that the server did not give is UN_NONE, and a text is empty. */
typedef struct {
    bool valid;
    char status[16];
    char billing[16];    /* "free", "credit" or "demo" */
    char credit_usd[24]; /* a decimal number */
    char reason[64];     /* why the key is not valid */
    int32_t concurrency, rate_per_minute, burst;
    int64_t valid_through_ms; /* since 1970 */

    /* Private. */
    int32_t tier;
    bool stated_invalid;
} un_key_info;

/* UN_ERR_AUTH unless the key is valid and active, with the server's word in error.code. */
un_err un_key_validate(un_client *client, un_key_info *info);

/* Replace the secret key. The old one stops working at once, and the new one is in secret->text and
 * nowhere else: store it, then give it to the client. See un_challenge for the one-time code. */
un_err un_key_rotate(un_client *client, un_name *secret);

/* UN_OK if the service is up. It needs no keys. */
un_err un_health(un_client *client);

UN_END_DECLS

#endif
