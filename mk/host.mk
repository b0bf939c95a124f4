# The library for the system's own compiler, the built-in roots, and the examples.

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
MOZILLA_ROOTS_DIR ?= $(or $(wildcard deps/mozilla),/usr/share/ca-certificates/mozilla)

LIBRARY_SOURCES := $(CORE_SOURCES) $(sort $(wildcard $(UN_POSIX_FILES)))
CLI_SOURCES := $(call find,port/cli,*.c)

HOST_DEFINES := -D_GNU_SOURCE -Iport -I$(BUILD)/generated \
    -DUN_BEARSSL_VERSION=\"$(BEARSSL_VERSION)\" -DUN_JSMN_VERSION=\"$(JSMN_VERSION)\"
BEARSSL_DEFINES := $(UN_BEARSSL_DEFINES)

host_CC = $(CC)
host_CFLAGS = -fPIC $(CPPFLAGS) $(CFLAGS)
host_OWN_FLAGS = $(HOST_DEFINES)
host_BEARSSL_FLAGS = $(BEARSSL_DEFINES) -g0
$(eval $(call variant,host))

# port/bearssl/montmul.c takes this function's place.
RENAME_MONTYMUL := $(UN_MONTYMUL_RENAME)
host_TUNING = $(RENAME_MONTYMUL)
$(foreach name,host static,$(call objects,$(name),bearssl/$(UN_MONTYMUL_FILE))): \
    FILE_FLAGS += $(RENAME_MONTYMUL)

HOST_BEARSSL := $(call objects,host,$(BEARSSL_SOURCES))
HEADERS := $(patsubst %,$(BUILD)/%,$(wildcard include/un/*.h)) \
    $(patsubst $(BEARSSL_DIR)/inc/%,$(BUILD)/include/%,$(wildcard $(BEARSSL_DIR)/inc/*.h))

all: $(BUILD)/libun.a $(HEADERS)

# Changes when a source is added or removed, so that no stale object stays in what is linked.
SOURCE_LIST := $(BUILD)/obj/sources
$(SOURCE_LIST): FORCE
	$(call remember,$(LIBRARY_SOURCES) $(CLI_SOURCES))

$(BUILD)/libun.a: $(call objects,host,$(LIBRARY_SOURCES)) $(HOST_BEARSSL) $(SOURCE_LIST)
	$(archive)
	@echo "Built $@"

$(BUILD)/include/un/%.h: include/un/%.h
	$(Q)install -D -m 644 $< $@

$(BUILD)/include/%.h: $(BEARSSL_DIR)/inc/%.h
	$(Q)install -D -m 644 $< $@

# BearSSL's own tool. `build/brssl ta FILE.pem` prints trust anchors as C.
BRSSL := $(BUILD)/brssl
$(BRSSL): $(call objects,host,$(patsubst $(BEARSSL_DIR)/%,bearssl/%, \
    $(wildcard $(BEARSSL_DIR)/tools/*.c)) port/bearssl/montmul.c) $(HOST_BEARSSL)
	$(Q)$(CC) $(LDFLAGS) $^ -o $@
$(BUILD)/obj/host/bearssl/tools/%.o: FILE_FLAGS += -O0 -D_DEFAULT_SOURCE

# From the package's own files: the merged bundle also holds whatever this machine trusts.
MOZILLA_ROOTS := $(BUILD)/generated/mozilla_roots.inc
$(MOZILLA_ROOTS): $(BRSSL) $(MOZILLA_ROOTS_DIR)
	$(Q)mkdir -p $(@D)
	$(Q)printf '%s\0' $(MOZILLA_ROOTS_DIR)/*.crt | LC_ALL=C sort -z | xargs -0 $(BRSSL) ta -q >$@

$(BUILD)/obj/host/mk/pack_roots.o: $(MOZILLA_ROOTS)
$(BUILD)/generated/pack_roots: $(call objects,host,mk/pack_roots.c port/bearssl/montmul.c) \
    $(HOST_BEARSSL)
	$(Q)$(CC) $(LDFLAGS) $^ -o $@

PACKED_ROOTS := $(BUILD)/generated/packed_roots.inc
$(PACKED_ROOTS): $(BUILD)/generated/pack_roots
	$(Q)$< >$@
$(foreach name,host static sanitized,$(call objects,$(name),port/posix/roots_builtin.c)): \
    $(PACKED_ROOTS)

# Built as a user would: one -I and one archive.
C_EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))
CXX_EXAMPLES := $(patsubst %.cpp,$(BUILD)/%,$(wildcard examples/*.cpp))
EXAMPLE_LINK = -I$(BUILD)/include $(LDFLAGS) $< $(BUILD)/libun.a -o $@

.PHONY: examples
examples: $(C_EXAMPLES) $(CXX_EXAMPLES)

$(C_EXAMPLES): $(BUILD)/%: %.c $(BUILD)/libun.a $(HEADERS)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) -std=gnu99 $(C_WARNINGS) $(CFLAGS) $(EXAMPLE_LINK)

$(CXX_EXAMPLES): $(BUILD)/%: %.cpp $(BUILD)/libun.a $(HEADERS)
	$(Q)mkdir -p $(@D)
	$(Q)$(CXX) -std=c++11 $(WARNINGS) $(CXXFLAGS) $(EXAMPLE_LINK)
