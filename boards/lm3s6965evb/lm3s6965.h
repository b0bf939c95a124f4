/* What the board's files share. */
#ifndef LM3S6965_H
#define LM3S6965_H

#include "board.h"

#define CLOCK_HZ 50000000U

/* A set bit gives a peripheral its clock. */
#define SYSTEM_RCGC1 REGISTER(uint32_t, 0x400fe104)
#define SYSTEM_RCGC2 REGISTER(uint32_t, 0x400fe108)

void on_hard_fault(void);

#endif
