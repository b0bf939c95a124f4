/* BearSSL's headers, kept clear of the warnings that a program turns on for its own code. */
#ifndef UN_CRYPTO_H
#define UN_CRYPTO_H

#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "bearssl.h"

#endif
