# Checks of the firmware: sizes, figures, the lwIP port on the host, and lint.

.PHONY: size-firmware figures-firmware firmware-m0plus run-test_lwip

PACKAGES_figures-firmware += $(PACKAGES_demo-firmware) caddy
PACKAGES_test-e2e += $(PACKAGES_demo-firmware)
PACKAGES_size += $(PACKAGES_firmware)
PACKAGES_lint += $(PACKAGES_firmware)

# Bytes that an image of lm3s6965evb may take: in flash, of that for the library, and in static RAM.
# The first two are the goals: 92 or 72 KiB, and 12 KiB.
BUDGET_firmware := flash=94208 un=12288 ram=33792
BUDGET_smallest := flash=73728 un=12288 ram=33792
SIZED_IMAGES := firmware smallest

size: size-firmware firmware-m0plus
size-firmware: $(SIZED_IMAGES:%=$(BUILD)/boards/lm3s6965evb/%.elf)
	$(Q)$(foreach name,$(SIZED_IMAGES),awk -v budgets='$(BUDGET_$(name))' \
	    -f mk/firmware-size.awk $(BUILD)/boards/lm3s6965evb/$(name).elf.map &&) true

figures-firmware: firmware firmware-programs
	$(Q)$(RUN_FIRMWARE).figures

programs: firmware firmware-programs $(BUILD)/lwip/threaded

m0plus_CC := arm-none-eabi-gcc
m0plus_CFLAGS := -mcpu=cortex-m0plus -mthumb $(BOARD_FLAGS) $(BOARD_INCLUDES)
$(eval $(call variant,m0plus))
$(call objects,m0plus,$(LWIP_PORT_SOURCES)): $(LWIP_READY)

firmware-m0plus: $(call objects,m0plus,$(CORE_SOURCES) $(LWIP_PORT_SOURCES))
	@echo "The library and the lwIP port compile for Cortex-M0+"

# On the host, lwIP runs on the port for POSIX threads that comes with Debian's source. It reads
# headers at any alignment, as x86 allows.
HOST_LWIP_FLAGS := -D_GNU_SOURCE -Itests/lwip -isystem $(LWIP_DIR)/src/include \
    -isystem $(LWIP_DIR)/port/include
HOST_LWIP_SOURCES := $(LWIP_PORT_SOURCES) $(filter-out lwip/apps/%,$(LWIP_SOURCES)) \
    lwip/core/stats.c

define host_lwip
$1_CC = $$(CC)
$1_CFLAGS = $$(sanitized_CFLAGS) $(HOST_LWIP_FLAGS) -DNO_SYS=$2
$1_LWIP_FLAGS := -fno-sanitize=alignment
$(call variant,$1)
$(call lwip_variant,$1,tests/lwip/lwipopts.h)
$(call objects,$1,$(LWIP_PORT_SOURCES) $(wildcard tests/lwip/*.c)): $(LWIP_READY)
endef
$(eval $(call host_lwip,lwip-loop,1))
$(eval $(call host_lwip,lwip-threads,0))

$(BUILD)/obj/lwip-threads/sys_arch.o: $(LWIP_READY) tests/lwip/lwipopts.h
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(lwip-threads_CFLAGS) -c $(LWIP_DIR)/port/sys_arch.c -o $@

$(BUILD)/lwip/test_lwip: $(call objects,lwip-loop,tests/lwip/test_lwip.c tests/lwip/peer.c \
    $(HOST_LWIP_SOURCES))
	$(call link_sanitized,-lcmocka)

$(BUILD)/lwip/threaded: $(call objects,lwip-threads,tests/lwip/threaded.c $(HOST_LWIP_SOURCES) \
    lwip/api/tcpip.c lwip/core/sys.c sys_arch.c) $(SANITIZED)/libun.a
	$(call link_sanitized,-pthread)

test-unit: run-test_lwip
run-test_lwip: $(BUILD)/lwip/test_lwip
	$(Q)$< >$<.log 2>&1 || { cat $<.log; exit 1; }
	@echo "test_lwip: $$(grep -c '^\[ *OK \]' $<.log) passed"

# What the boards share is checked as for the demo's board, and the port as under an RTOS.
FIRMWARE_TIDY := $(call find,boards examples/firmware tests/lwip,*.c) $(LWIP_PORT_SOURCES)
TIDY_SOURCES += $(FIRMWARE_TIDY)
MYPY_SOURCES += tests/e2e/firmware
$(patsubst %,$(BUILD)/lint/%.ok,$(FIRMWARE_TIDY) $(FIRMWARE_PROGRAMS)): $(LWIP_READY) \
    $(DEFAULT_ANCHORS)

board_tidy_flags = -std=c99 $(INCLUDES) $(BOARD_INCLUDES) $($1_CLANG)
$(foreach directory,boards/common examples/firmware tests/e2e/firmware, \
    $(eval $(BUILD)/lint/$(directory)/%: TIDY_FLAGS = $(call board_tidy_flags,$(BOARD))))
$(foreach name,$(BOARDS), \
    $(eval $(BUILD)/lint/boards/$(name)/%: TIDY_FLAGS = $(call board_tidy_flags,$(name))))
$(BUILD)/lint/tests/lwip/%: TIDY_FLAGS += $(HOST_LWIP_FLAGS) \
    -DNO_SYS=$(if $(findstring threaded,$<),0,1)
$(BUILD)/lint/port/lwip/%: TIDY_FLAGS += $(HOST_LWIP_FLAGS) -DNO_SYS=0
