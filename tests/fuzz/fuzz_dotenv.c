#include <un/text.h>

#include "cli/dotenv.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_copy(data, size, 1);
    cli_dotenv reader = { .at = text };
    un_variable variable;

    if (!cli_normalize_text(text, size).words) {
        while (cli_dotenv_next(&reader, &variable)) {
            size_t value_size = strlen(variable.value);

            REQUIRE(variable.name[0] &&
                    cli_variable_name_size(variable.name) == strlen(variable.name));
            REQUIRE(un_utf8_size(variable.value, value_size) == value_size);
        }
        REQUIRE(!reader.problem.words || reader.problem.line);
    }
    free(text);
    return 0;
}
