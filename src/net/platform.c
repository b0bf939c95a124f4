#include <un/port.h>

un_cause un_platform_time(const un_platform *platform, uint32_t *now)
{
    *now = platform->unix_time(platform->context);
    if (*now == 0) {
        return UN_CAUSE_NO_TIME;
    }
    return *now < UN_BUILD_TIME ? UN_CAUSE_TIME_BEFORE_BUILD : UN_CAUSE_NONE;
}
