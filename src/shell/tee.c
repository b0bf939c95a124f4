#include <un/shell.h>

static bool write_both(void *context, const void *data, size_t size)
{
    const un_sink *pair = context;

    for (size_t i = 0; i < 2; i++) {
        if (pair[i].write && !pair[i].write(pair[i].context, data, size)) {
            return false;
        }
    }
    return true;
}

un_sink un_tee_sink(un_sink pair[2])
{
    return (un_sink){ write_both, pair };
}
