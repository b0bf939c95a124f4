#include "cli/accounts.h"
#include "codec/ascii.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_copy(data, size, 1);
    cli_account account;

    if (!cli_normalize_text(text, size).words &&
        !cli_find_account(text, size % 3, &account).words && account.public_key) {
        REQUIRE(un_is_word(account.public_key) && un_after(account.public_key, "unsb-pk-"));
        REQUIRE(un_is_word(account.secret_key) && un_after(account.secret_key, "unsb-sk-"));
    }
    free(text);
    return 0;
}
