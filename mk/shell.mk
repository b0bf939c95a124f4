# The supervisor that src/shell/start.c embeds, and what a shell costs.

.PHONY: size-shell
include mk/embed/sources.mk

SUPERVISOR := $(BUILD)/generated/supervisor.inc
INCLUDES += -I$(BUILD)/generated

$(SUPERVISOR): $(UN_SUPERVISOR_FILES) src/shell/minify.awk
	$(Q)src/shell/embed.sh $@

# Stated of the source, so that it holds for every variant, and for clang-tidy.
src/shell/start.c: | $(SUPERVISOR)

size: size-shell
size-shell: $(patsubst %,$(BUILD)/boards/lm3s6965evb/%.elf,firmware job_and_shell)
	$(Q)arm-none-eabi-size $^ | awk -v flash_max=12288 -v ram_max=2048 ' \
	    NR > 1 { flash = $$1 + $$2 - flash; ram = $$2 + $$3 - ram } \
	    END { printf "A shell adds %d bytes of flash, of at most %d, and %d of RAM, of at most %d\n", \
	              flash, flash_max, ram, ram_max; \
	          exit NR != 3 || flash > flash_max || ram > ram_max }'

PACKAGES_bench += $(PACKAGES_firmware)
bench: size-shell
bench-topics: $(BUILD)/shell_timer
$(BUILD)/shell_timer: tests/bench/shell_timer.c $(BUILD)/libun.a $(HEADERS)
	$(Q)$(CC) -std=gnu99 $(C_WARNINGS) $(CFLAGS) $(EXAMPLE_LINK)
