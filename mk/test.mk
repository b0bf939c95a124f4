# Tests, the demo, the stand-in and the size limit.
# One unit test: make run-test_NAME. Some end-to-end tests: make test-e2e PYTEST_ARGS='-k NAME'.

.PHONY: test test-unit test-e2e programs demo standin size size-un

PACKAGES_standin += python3 python3-aiohttp python3-cryptography bubblewrap
PACKAGES_demo += $(PACKAGES_standin)
PACKAGES_test-unit += libcmocka-dev $(PACKAGES_standin)
PACKAGES_test-e2e += $(PACKAGES_standin) python3-pytest python3-pytest-xdist g++ caddy nginx \
    curl openssl time tmux screen
PACKAGES_test += $(PACKAGES_test-unit) $(PACKAGES_test-e2e) $(PACKAGES_size)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitized_CC = $(CC)
sanitized_CFLAGS = -O1 -g -fno-omit-frame-pointer $(SANITIZERS)
sanitized_OWN_FLAGS = $(HOST_DEFINES) -Itests/unit
$(eval $(call variant,sanitized))

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
SMALL_TESTS := $(patsubst %,small/test_%,codec faults http job json logs request resources retry)
UNIT_RUNS := $(UNIT_TESTS:$(BUILD)/unit/%=run-%) $(SMALL_TESTS:%=run-%)
PROGRAMS := $(patsubst tests/e2e/%.c,$(BUILD)/%,$(wildcard tests/e2e/programs/*.c))

# Archives, so that a test links only what it uses, and its own main before the CLI's.
SANITIZED := $(BUILD)/obj/sanitized
$(SANITIZED)/libun.a: $(call objects,sanitized,$(LIBRARY_SOURCES) $(CLI_SOURCES)) $(HOST_BEARSSL) \
    $(SOURCE_LIST)
	$(archive)
$(SANITIZED)/libsupport.a: $(call objects,sanitized,$(wildcard tests/unit/support/*.c))
	$(Q)mkdir -p $(@D)
	$(archive)

link_sanitized = $(Q)mkdir -p $(@D); $(CC) $(SANITIZERS) $(filter %.o,$^) $(filter %.a,$^) $1 -o $@

$(UNIT_TESTS): $(BUILD)/%: $(SANITIZED)/tests/%.o $(SANITIZED)/libsupport.a $(SANITIZED)/libun.a
	$(call link_sanitized,-lcmocka)

$(PROGRAMS): $(BUILD)/%: $(SANITIZED)/tests/e2e/%.o $(SANITIZED)/libun.a
	$(link_sanitized)

# The CLI under the sanitizers.
$(BUILD)/programs/un: $(SANITIZED)/libun.a
	$(link_sanitized)

.PHONY: $(UNIT_RUNS)
$(UNIT_RUNS): run-%: $(BUILD)/unit/%
	$(Q)CERTIFICATES=$(CERTIFICATES) $< >$<.log 2>&1 || { cat $<.log; exit 1; }
	@echo "$*: $$(grep -c '^\[ *OK \]' $<.log) passed"

$(SANITIZED)/tests/unit/test_anchors.o: $(MOZILLA_ROOTS)

CERTIFICATES := $(BUILD)/unit/certificates
run-test_tls run-test_anchors run-test_posix_setup: $(CERTIFICATES)/ec-root.pem
$(CERTIFICATES)/ec-root.pem: tests/unit/support/make_certificates.py tests/standin/pki.py
	$(Q)rm -rf $(@D)
	$(Q)PYTHONPATH=tests $(PYTHON) $< $(@D)

# The core again as a microcontroller has it, without the fast lanes and with shorter texts.
small_CC = $(CC)
small_CFLAGS = $(sanitized_CFLAGS)
small_OWN_FLAGS = $(sanitized_OWN_FLAGS) -DUN_ROOMY=0
$(eval $(call variant,small))

$(BUILD)/obj/small/libun.a: $(call objects,small,$(CORE_SOURCES) $(wildcard tests/unit/support/*.c)) \
    $(HOST_BEARSSL) $(SOURCE_LIST)
	$(archive)
$(SMALL_TESTS:%=$(BUILD)/unit/%): $(BUILD)/unit/small/%: $(BUILD)/obj/small/tests/unit/%.o \
    $(BUILD)/obj/small/libun.a
	$(call link_sanitized,-lcmocka)

programs: all examples $(PROGRAMS) $(BUILD)/programs/un

test: test-unit test-e2e size
test-unit: $(UNIT_RUNS)
test-e2e: programs | $(if $(filter test,$(MAKECMDGOALS)),test-unit size)
	$(PYTHON) -m pytest tests/e2e -q -n auto $(PYTEST_ARGS)

demo: $(BUILD)/un
	PYTHONPATH=tests $(PYTHON) -m standin -- $(BUILD)/un examples/hello.py

standin: $(BUILD)/un
	PYTHONPATH=tests $(PYTHON) -m standin --env-file $(BUILD)/standin.env

SIZE_MAX := 262144
size: size-un
size-un: $(BUILD)/un
	$(Q)mk/check-size.sh $< $(SIZE_MAX)
