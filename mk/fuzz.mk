# libFuzzer harnesses. `make fuzz` runs each briefly from a fixed seed, as `make test` does.
# FUZZ_FLAGS=-max_total_time=600 runs them for longer, and `make fuzz-NAME` runs one.

FUZZ_FLAGS ?= -seed=1 -runs=30000
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_RUNS := $(FUZZ_NAMES:%=fuzz-%)
.PHONY: fuzz $(FUZZ_RUNS)

$(foreach goal,test fuzz $(FUZZ_RUNS),$(eval PACKAGES_$(goal) += clang libclang-rt-14-dev))
TIDY_SOURCES += $(wildcard tests/fuzz/*.c)

fuzzing_CC = clang
fuzzing_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS)
fuzzing_OWN_FLAGS = $(HOST_DEFINES)
$(eval $(call variant,fuzzing))

FUZZING := $(BUILD)/obj/fuzzing
$(FUZZING)/libun.a: $(call objects,fuzzing,$(LIBRARY_SOURCES) $(CLI_SOURCES) tests/fuzz/fuzz.c) \
    $(HOST_BEARSSL) $(SOURCE_LIST)
	$(archive)

$(FUZZING)/port/posix/roots_builtin.o: $(PACKED_ROOTS)

$(FUZZ_NAMES:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(FUZZING)/tests/fuzz/fuzz_%.o $(FUZZING)/libun.a
	$(Q)mkdir -p $(@D)
	$(Q)$(fuzzing_CC) -fsanitize=fuzzer $(SANITIZERS) -Wl,--gc-sections $^ -o $@

$(FUZZ_RUNS): fuzz-%: $(BUILD)/fuzz/%
	$(Q)rm -rf $<.corpus; mkdir $<.corpus
	$(Q)$< $(FUZZ_FLAGS) -close_fd_mask=3 -timeout=20 -artifact_prefix=$<- $<.corpus tests/fuzz/seeds/$* \
	    >$<.log 2>&1 || { tail -n 60 $<.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $<.log)"

fuzz: $(FUZZ_RUNS)
test: fuzz
# Tests with deadlines do not share the machine with these.
test-e2e: | $(if $(filter test,$(MAKECMDGOALS)),fuzz)
