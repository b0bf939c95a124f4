/* The same arbitrary numbers in every run. */
#ifndef UN_TESTS_CHANCE_H
#define UN_TESTS_CHANCE_H

#include <stdint.h>

static inline uint32_t chance_below(uint32_t limit)
{
    static uint64_t state;

    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

#endif
