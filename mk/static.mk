# The static `un`. For another architecture, set STATIC_CC to a cross compiler and BUILD to another
# directory. To see in the link map which file takes what, build with LTO= ; to profile,
# with STRIP_FLAG= .

STATIC_CC ?= $(if $(MUSL_DIR),$(CC),musl-gcc)
LTO ?= -flto -flto-partition=one
STRIP_FLAG ?= -s

STATIC_TARGET := $(shell $(STATIC_CC) -dumpmachine 2>/dev/null)
FOR_X86 := $(filter x86_64-%,$(STATIC_TARGET))
SMALL_FLAGS := -Oz -fno-pie -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-ident \
    -fno-jump-tables -fno-partial-inlining -fno-schedule-insns2 -fno-tree-dominator-opts \
    -fno-thread-jumps -fno-caller-saves -fno-tree-pre -fno-code-hoisting \
    $(if $(FOR_X86),-malign-data=abi)

ifneq ($(MUSL_DIR),)
MUSL := $(BUILD)/obj/musl
LIBC_FLAGS := -nostdinc -isystem $(MUSL)/include \
    -isystem $(shell $(STATIC_CC) -print-file-name=include 2>/dev/null)
LIBC_LINK := -nostdlib $(MUSL)/lib/crt1.o -Wl,--start-group $(MUSL)/lib/libc.a -lgcc -Wl,--end-group

$(MUSL).flags: FORCE
	$(call remember,$(STATIC_CC) $(MUSL_DIR) $(SMALL_FLAGS))

$(MUSL)/lib/libc.a: mk/build-musl.sh $(MUSL).flags
	@echo "Building musl"
	$(Q)$< $(MUSL_DIR) $(MUSL) '$(STATIC_CC)' '$(SMALL_FLAGS)'

$(BUILD)/obj/static/own.flags $(BUILD)/obj/static/bearssl.flags: | $(MUSL)/lib/libc.a
endif

static_CC = $(STATIC_CC)
static_CFLAGS = $(SMALL_FLAGS) $(LTO) $(LIBC_FLAGS)
static_OWN_FLAGS = $(HOST_DEFINES) -fstack-protector
# With AES-NI to carry the data, second versions of Poly1305 and RSA are not worth their 5 KB.
static_BEARSSL_FLAGS = $(BEARSSL_DEFINES) $(if $(FOR_X86),-DBR_INT128=0 -DBR_UMUL128=0)
$(eval $(call variant,static))

# Every byte of a payload, or most of a handshake's time, passes through these.
HOT_SOURCES := $(addprefix src/codec/,base64.c escape.c unescape_blocks.c) port/posix/sha256.c \
    port/bearssl/montmul.c $(addprefix bearssl/src/,symcipher/aes_x86ni_ctr.c hash/ghash_pclmul.c \
    int/i31_add.c int/i31_sub.c)
$(call objects,static,$(HOT_SOURCES)): FILE_FLAGS += -O2
$(call objects,static,bearssl/src/codec/ccopy.c): FILE_FLAGS += -O3

# On the fast multiplication, the general curve code is quick enough, and 10 KB smaller.
GENERAL_CURVES := -Dbr_ec_p256_m31=br_ec_prime_i31 -Dbr_ec_c25519_m31=br_ec_c25519_i31
$(call objects,static,bearssl/src/ec/ec_all_m31.c): FILE_FLAGS += $(GENERAL_CURVES)

static_TUNING = $(HOT_SOURCES) $(GENERAL_CURVES) $(RENAME_MONTYMUL)

link_static = $(Q)$(STATIC_CC) $(SMALL_FLAGS) $(LTO) -ffunction-sections -fdata-sections -static \
    -no-pie $(STRIP_FLAG) -Wl,--gc-sections,--sort-section=alignment,--build-id=none,-Map=$@.map \
    -Wl,-z,noseparate-code,-z,norelro,-z,common-page-size=16 $(filter %.o,$^) $(filter %/libbearssl.a,$^) $(LIBC_LINK) -o $@

$(BUILD)/obj/static/libbearssl.a: $(call objects,static,$(BEARSSL_SOURCES))
	$(call archive,gcc-ar)

all: $(BUILD)/un
$(BUILD)/un: $(call objects,static,$(CLI_SOURCES) $(LIBRARY_SOURCES)) \
    $(BUILD)/obj/static/libbearssl.a $(SOURCE_LIST) $(if $(MUSL),$(MUSL)/lib/libc.a)
	$(link_static)
	@echo "Built $@"
