# Formatters and linters. clang-tidy runs again only on what may have changed.

.PHONY: lint lint-format lint-tidy lint-python lint-shell format

PACKAGES_format += clang-format
PACKAGES_lint += $(PACKAGES_format) clang-tidy flake8 mypy shellcheck g++ libcmocka-dev \
    $(PACKAGES_standin)

CODE_DIRS := include src port boards examples tests mk
C_HEADERS := $(call find,$(CODE_DIRS),*.h)
C_FILES := $(C_HEADERS) $(call find,$(CODE_DIRS),*.c) $(call find,$(CODE_DIRS),*.cpp)
SHELL_SCRIPTS := .ci/run $(call find,$(CODE_DIRS),*.sh)

TIDY_SOURCES += $(LIBRARY_SOURCES) $(CLI_SOURCES) $(wildcard examples/*.c examples/*.cpp) \
    $(call find,tests/unit tests/e2e tests/bench mk port/static,*.c)
TIDY_FLAGS = $(INCLUDES) $(HOST_DEFINES) -Itests/unit $(if $(filter %.cpp,$<),-std=c++11,-std=c99)
MYPY_SOURCES += $(wildcard tests/standin tests/bench tests/unit/support/*.py tests/e2e/support) \
    $(call find,src,*.py)

lint: lint-format lint-tidy lint-python lint-shell

lint-format:
	$(Q)clang-format --dry-run --Werror $(C_FILES)

format:
	$(Q)clang-format -i $(C_FILES)

# Expanded late, so that it sees what later fragments add.
.SECONDEXPANSION:
lint-tidy: $$(patsubst %,$(BUILD)/lint/%.ok,$$(TIDY_SOURCES))

$(BUILD)/lint/%.ok: % $(C_HEADERS) .clang-tidy $(call find,$(CODE_DIRS),.clang-tidy)
	$(Q)mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	$(Q)touch $@
$(patsubst %,$(BUILD)/lint/%.c.ok,port/posix/roots_builtin mk/pack_roots tests/unit/test_anchors): \
    $(PACKED_ROOTS)

lint-python:
	$(Q)flake8
	$(Q)$(if $(strip $(MYPY_SOURCES)),mypy --config-file mk/mypy.ini $(MYPY_SOURCES))

lint-shell:
	$(Q)shellcheck $(SHELL_SCRIPTS)
