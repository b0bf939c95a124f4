# The supervisor that src/shell/start.c embeds.

SUPERVISOR := $(BUILD)/generated/supervisor.inc
INCLUDES += -I$(BUILD)/generated

$(SUPERVISOR): src/shell/embed.sh src/shell/supervisor.py src/shell/stub.py
	$(Q)$< $@

# Stated of the source, so that it holds for every variant, and for clang-tidy.
src/shell/start.c: | $(SUPERVISOR)
