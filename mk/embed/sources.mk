# What the library is made of, for our Makefile, un.mk and CMakeLists.txt alike. CMake reads this
# file too, so keep to one `NAME := WORDS` a line, with no references.

# Patterns under the project's root.
UN_CORE_FILES := src/*/*.c
UN_POSIX_FILES := port/posix/*.c port/bearssl/*.c
UN_LWIP_FILES := port/lwip/*.c

# A script that writes supervisor.inc, and what it reads.
UN_SUPERVISOR_FILES := src/shell/embed.sh src/shell/*.awk src/shell/*.py

# Patterns under BearSSL's root.
UN_BEARSSL_FILES := src/*.c src/*/*.c
# Time and entropy come from the platform, so BearSSL's own sources of them are left out.
UN_BEARSSL_DEFINES := -DBR_USE_UNIX_TIME=0 -DBR_USE_URANDOM=0 -DBR_RDRAND=0

# With the POSIX port, port/bearssl/montmul.c takes this function's place.
UN_MONTYMUL_FILE := src/int/i31_montmul.c
UN_MONTYMUL_RENAME := -Dbr_i31_montymul=br_i31_montymul_portable

# The upstream versions that we support.
UN_BEARSSL_RELEASE := 0.6
UN_JSMN_RELEASE := 1.1.0
