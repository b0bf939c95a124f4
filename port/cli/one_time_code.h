/* Answers the server's request for a one-time code: from --otp, or by asking. Away from a terminal
 * the challenge is saved, and a second run with --otp completes it. */
#ifndef CLI_ONE_TIME_CODE_H
#define CLI_ONE_TIME_CODE_H

#include <un/error.h>

/* Call before a call that may need one. `purpose` and `id` tell its challenge from others. */
void cli_expect_challenge(const char *purpose, const char *id);

/* Call with that call's outcome. True if it wants a code, which a second run can now give. */
bool cli_settle_challenge(un_err outcome);

#endif
