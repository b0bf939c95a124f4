# Bare-metal images. A board is a folder with a board.mk, and each examples/firmware/NAME.c becomes
# build/boards/BOARD/NAME.elf. BOARDS=... builds only some; BOARD=... chooses the demo's.

.PHONY: firmware firmware-programs demo-firmware

BOARDS ?= $(patsubst boards/%/board.mk,%,$(wildcard boards/*/board.mk))
BOARD ?= lm3s6965evb
include $(BOARDS:%=boards/%/board.mk)

PACKAGES_firmware += dpkg-dev $(foreach board,$(BOARDS),$($(board)_PACKAGES))
QEMU_PACKAGES := socat $(foreach board,$(BOARDS),$($(board)_QEMU_PACKAGE))
PACKAGES_demo-firmware += $(PACKAGES_firmware) $(QEMU_PACKAGES) $(PACKAGES_standin)

# lwIP, without PPP, IPv6 or any application but SNTP.
LWIP_SOURCES := $(patsubst %,lwip/%.c,netif/ethernet apps/sntp/sntp \
    $(addprefix core/,def dns inet_chksum init ip mem memp netif pbuf tcp tcp_in tcp_out timeouts \
    udp) $(addprefix core/ipv4/,dhcp etharp ip4 ip4_addr))
LWIP_PORT_SOURCES := $(wildcard $(UN_LWIP_FILES))

# 2.1.3 reads past the options of a TCP segment whose last option is cut short.
LWIP_TCP_IN := $(BUILD)/generated/lwip/tcp_in.c
$(LWIP_TCP_IN): $(LWIP_READY)
	$(Q)mkdir -p $(@D)
	$(Q)sed '/u16_t optidx = tcp_optidx++;/a if (optidx >= tcphdr_optlen) return 0;' \
	    $(LWIP_DIR)/src/core/tcp_in.c >$@

# $(eval $(call lwip_variant,NAME,OPTIONS)) lets a variant compile lwIP, given its lwipopts.h.
define lwip_variant
$(BUILD)/obj/$1/lwip/%.o: $(LWIP_TCP_IN) $2 $(BUILD)/obj/$1/own.flags
	$$(Q)mkdir -p $$(@D)
	$$(Q)$$($1_CC) $$(COMMON_FLAGS) $$($1_CFLAGS) $$($1_LWIP_FLAGS) -c \
	    $$(if $$(filter core/tcp_in,$$*),$$<,$(LWIP_DIR)/src/$$*.c) -o $$@
endef

# The roots of Let's Encrypt and ZeroSSL. The smallest profile cannot use RSA keys.
ROOTS_smallest := ISRG_Root_X2 USERTrust_ECC_Certification_Authority \
    Sectigo_Public_Server_Authentication_Root_E46
ROOTS_full := $(ROOTS_smallest) ISRG_Root_X1 USERTrust_RSA_Certification_Authority \
    Sectigo_Public_Server_Authentication_Root_R46
DEFAULT_ANCHORS := $(BUILD)/generated/anchors_full.inc $(BUILD)/generated/anchors_smallest.inc
$(DEFAULT_ANCHORS): $(BUILD)/generated/anchors_%.inc: $(BRSSL) $(MOZILLA_ROOTS_DIR)
	$(Q)mkdir -p $(@D)
	$(Q)$(BRSSL) ta -q $(ROOTS_$*:%=$(MOZILLA_ROOTS_DIR)/%.crt) >$@

# What no board's profile uses is not worth compiling.
BOARD_BEARSSL_SOURCES := $(filter-out $(addprefix bearssl/src/,aead/% rand/aesctr% ec/ec_c25519% \
    ec/ec_all% int/i62% rsa/rsa_default% rsa/rsa_i15% rsa/rsa_i32% rsa/rsa_i62% \
    rsa/rsa_oaep% ssl/ssl_server% ssl/ssl_scert% ssl/ssl_ccert% ssl/ssl_hs_server% \
    ssl/ssl_engine_default% symcipher/aes_big% symcipher/aes_ct64% symcipher/aes_pwr8% \
    symcipher/aes_small% symcipher/aes_x86ni% symcipher/des% x509/encode%),$(BEARSSL_SOURCES))

# The start of the day, so that only the first build of a day compiles again.
BUILD_DATE := $(shell echo $$(($(or $(SOURCE_DATE_EPOCH),$$(date +%s)) / 86400 * 86400)))
BOARD_INCLUDES := -D_DEFAULT_SOURCE -Iboards/common -I$(BUILD)/generated \
    -isystem $(LWIP_DIR)/src/include
BOARD_FLAGS := --specs=picolibc.specs -Os -g
# With GCC 12, these optimizations of -Os make the library and lwIP larger.
SMALLER_FLAGS := $(addprefix -fno-,thread-jumps move-loop-invariants if-conversion ssa-phiopt \
    inline-small-functions optimize-sibling-calls schedule-insns2 tree-dominator-opts \
    tree-loop-optimize tree-tail-merge)
BOARD_COMMON_SOURCES := $(filter-out boards/common/trust_%,$(wildcard boards/common/*.c))
FIRMWARE_EXAMPLES := $(wildcard examples/firmware/*.c)
FIRMWARE_PROGRAMS := $(wildcard tests/e2e/firmware/programs/*.c)

# $(eval $(call image,BOARD,NAME,MAIN.c,TRUST))
define image
$(BUILD)/boards/$1/$2.elf: $(call objects,$1,$3 boards/common/trust_$4.c $($1_SOURCES) \
    $(CORE_SOURCES) $(LWIP_PORT_SOURCES) $(LWIP_SOURCES)) $(BUILD)/obj/$1/libbearssl.a \
    boards/common/sections.ld boards/$1/memory.ld | $(BUILD)/boards/$1/board.env
	$$(Q)$($1_CC) $($1_CPU) $($1_SMALLER) $(BOARD_FLAGS) $(COMMON_FLAGS) -nostartfiles \
	    -DPICOLIBC_INTEGER_PRINTF_SCANF -Lboards/$1 -Tboards/common/sections.ld \
	    -Wl,--entry=start,-Map=$$@.map $$(filter %.o %.a,$$^) -o $$@
endef

define board
$1_CC := $($1_TOOLS)gcc
$1_CFLAGS := $($1_CPU) $(BOARD_FLAGS) $(BOARD_INCLUDES)
$1_OWN_FLAGS := $(SMALLER_FLAGS) $($1_SMALLER) -DUN_BUILD_TIME=$(BUILD_DATE)U
$1_LWIP_FLAGS := $(SMALLER_FLAGS) $($1_SMALLER)
$1_BEARSSL_FLAGS := $(BEARSSL_DEFINES)
$1_SOURCES := $(BOARD_COMMON_SOURCES) $(wildcard boards/$1/*.c)
$(call variant,$1)
$(call lwip_variant,$1,boards/common/lwipopts.h boards/common/arch/cc.h)

$$(call objects,$1,$$($1_SOURCES) $(LWIP_PORT_SOURCES) $(FIRMWARE_PROGRAMS)): $(LWIP_READY)
# Only the library is optimized as a whole, so that `make size` can still tell it from the rest.
$(call objects,$1,$(CORE_SOURCES) $(LWIP_PORT_SOURCES)): FILE_FLAGS += -flto
$(call objects,$1,$(wildcard boards/common/trust_*.c)): $(DEFAULT_ANCHORS)

$(BUILD)/obj/$1/libbearssl.a: $(call objects,$1,$(BOARD_BEARSSL_SOURCES))
	$$(call archive,$($1_TOOLS)ar)

# For boards/provision.sh, and for whatever boots the board.
$1_ENV := TOOLS="$($1_TOOLS)" BRSSL="$(abspath $(BRSSL))" QEMU="$($1_QEMU)" \
    QEMU_ENTROPY="$($1_QEMU_ENTROPY)" SETTINGS_FLAGS="$($1_CPU) $(BOARD_FLAGS) \
    $(addprefix -I,$(abspath include boards/common $(BEARSSL_DIR)/inc)) -fdata-sections \
    -nostdlib -L$(abspath boards/$1) -T$(abspath boards/common/settings.ld)"
$(BUILD)/boards/$1/board.env: $(BRSSL) FORCE
	$$(call remember,$$($1_ENV))

firmware: $(patsubst %,$(BUILD)/boards/$1/%.elf,firmware smallest \
    $(basename $(notdir $(FIRMWARE_EXAMPLES))))
firmware-programs: $(patsubst %.c,$(BUILD)/boards/$1/%.elf,probe_smallest.c \
    $(notdir $(FIRMWARE_PROGRAMS)))
endef

$(foreach name,$(BOARDS),$(eval $(call board,$(name))) \
    $(eval $(call image,$(name),firmware,examples/firmware/sensor.c,full)) \
    $(eval $(call image,$(name),smallest,examples/firmware/sensor.c,smallest)) \
    $(eval $(call image,$(name),probe_smallest,tests/e2e/firmware/programs/probe.c,smallest)) \
    $(foreach main,$(FIRMWARE_EXAMPLES) $(FIRMWARE_PROGRAMS), \
        $(eval $(call image,$(name),$(basename $(notdir $(main))),$(main),full))))

firmware:
	@echo "Built $(BOARDS:%=$(BUILD)/boards/%/firmware.elf), with the other examples beside"

RUN_FIRMWARE := PYTHONPATH=tests:tests/e2e UN_BOARDS_DIR=$(BUILD)/boards $(PYTHON) -m firmware
IMAGE ?= firmware

demo-firmware: $(BUILD)/boards/$(BOARD)/$(IMAGE).elf
	$(Q)$(RUN_FIRMWARE).demo $(BOARD) $(IMAGE)
