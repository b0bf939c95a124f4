# The static `un`. build/un.debug is the same program with its symbols, and its data not packed.
# For another architecture, set STATIC_CC to a cross compiler and BUILD to another directory. To see
# in build/un.map which file takes what, build with LTO= .

STATIC_CC ?= $(if $(MUSL_DIR),$(CC),musl-gcc)
LTO ?= -flto -flto-partition=one

FOR_X86 := $(filter x86_64-%,$(shell $(STATIC_CC) -dumpmachine 2>/dev/null))

# Optimisations that -Oz leaves on, and that were measured to add bytes.
GROWING := jump-tables partial-inlining schedule-insns2 tree-dominator-opts thread-jumps \
    caller-saves tree-pre code-hoisting $(if $(FOR_X86),,schedule-insns shrink-wrap tree-loop-optimize)
SMALL_FLAGS := -Oz $(GROWING:%=-fno-%) -fno-pie -fno-asynchronous-unwind-tables -fno-unwind-tables \
    -fomit-frame-pointer $(if $(FOR_X86),-malign-data=abi)
HOT_FLAGS := -O2 $(GROWING:%=-f%)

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
# With AES-NI to carry the data, a second version of Poly1305 is not worth its 3 KB.
static_BEARSSL_FLAGS = $(BEARSSL_DEFINES) $(if $(FOR_X86),-DBR_INT128=0 -DBR_UMUL128=0)
static_TUNING = $(HOT_SOURCES) $(HOT_FLAGS) $(GENERAL_CURVES) $(RENAME_MONTYMUL)
$(eval $(call variant,static))

# Every byte of a payload or a list, or most of a handshake's time, passes through these. Arm's
# larger code leaves no room for those that only long lists need.
LIST_SOURCES := $(addprefix src/codec/,ascii.c date.c json.c) \
    $(addprefix src/api/,decoder.c fields.c list.c resource_values.c) \
    $(addprefix port/cli/,console.c formats.c json_out.c record.c)
HOT_SOURCES := $(addprefix src/codec/,base64.c escape.c unescape_blocks.c utf8.c) \
    $(if $(FOR_X86),$(LIST_SOURCES)) \
    port/posix/sha256.c port/posix/base64.c port/bearssl/montmul.c \
    $(addprefix bearssl/src/,symcipher/aes_x86ni_ctr.c hash/ghash_pclmul.c int/i31_add.c \
        int/i31_sub.c)
$(call objects,static,$(HOT_SOURCES)): FILE_FLAGS += $(HOT_FLAGS)
$(call objects,static,bearssl/src/codec/ccopy.c): FILE_FLAGS += $(HOT_FLAGS) -O3

# On the fast multiplication, the general curve code is quick enough, and 10 KB smaller.
GENERAL_CURVES := -Dbr_ec_p256_m31=br_ec_prime_i31 -Dbr_ec_c25519_m31=br_ec_c25519_i31
$(call objects,static,bearssl/src/ec/ec_all_m31.c): FILE_FLAGS += $(GENERAL_CURVES)

# It runs before the C library, and writes what the compiler takes for constant.
$(call objects,static,port/static/unpack.c): FILE_FLAGS += -fno-lto -fno-stack-protector

# A recipe that links the prerequisites, with the further flags $1.
link_static = $(Q)$(STATIC_CC) $(SMALL_FLAGS) $(LTO) -ffunction-sections -fdata-sections -static \
    -no-pie -Wl,--gc-sections,--sort-section=alignment,--build-id=none $1 \
    $(filter %.o %/libbearssl.a,$^) $(LIBC_LINK) -o $@

$(BUILD)/obj/static/libbearssl.a: $(call objects,static,$(BEARSSL_SOURCES))
	$(call archive,gcc-ar)

UN_LINK_FLAGS := -T port/static/layout.ld -Wl,--wrap=__libc_start_main,-Map=$(BUILD)/un.map
$(BUILD)/un.debug: $(call objects,static,$(CLI_SOURCES) $(LIBRARY_SOURCES) port/static/unpack.c) \
    $(BUILD)/obj/static/libbearssl.a port/static/layout.ld $(SOURCE_LIST) \
    $(if $(MUSL),$(MUSL)/lib/libc.a)
	$(call link_static,$(UN_LINK_FLAGS))

$(BUILD)/obj/pack_data: $(call objects,host,mk/pack_data.c)
	$(Q)$(CC) $(LDFLAGS) $^ -o $@

all: $(BUILD)/un
$(BUILD)/un: $(BUILD)/un.debug $(BUILD)/obj/pack_data
	$(Q)rm -f $@; $(BUILD)/obj/pack_data <$< >$@ && chmod +x $@
	@echo "Built $@"
