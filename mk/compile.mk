# What every target shares: source lists, warnings, and the rules of a build variant.

CORE_SOURCES := $(sort $(wildcard $(UN_CORE_FILES)))
BEARSSL_SOURCES := $(patsubst $(BEARSSL_DIR)/%,bearssl/%, \
    $(sort $(wildcard $(addprefix $(BEARSSL_DIR)/,$(UN_BEARSSL_FILES)))))

INCLUDES := -Iinclude -Isrc -isystem $(BEARSSL_DIR)/inc -isystem $(JSMN_DIR)
WERROR ?= -Werror
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wvla -Wformat=2 \
    -Wno-missing-field-initializers -Wno-overlength-strings $(WERROR)
C_WARNINGS := $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
# One section for each function and object lets the linker drop what is not used.
COMMON_FLAGS := -std=c99 -ffunction-sections -fdata-sections "-ffile-prefix-map=$(CURDIR)=."

# $(call objects,VARIANT,SOURCES)
objects = $(patsubst %.c,$(BUILD)/obj/$1/%.o,$2)

# A recipe that stores the text $1 in the target, which it touches only when that has changed.
remember = $(Q)mkdir -p $(@D); echo '$1' | cmp -s - $@ || echo '$1' >$@

# A recipe that makes the target an archive of the objects among its prerequisites.
archive = $(Q)rm -f $@; $(or $1,$(AR)) rcsD $@ $(filter %.o,$^)

# $(eval $(call variant,NAME)) compiles X.c to build/obj/NAME/X.o, and BearSSL's X.c to
# build/obj/NAME/bearssl/X.o, with NAME_CC and NAME_CFLAGS. Our code also gets NAME_OWN_FLAGS, and
# BearSSL NAME_BEARSSL_FLAGS. FILE_FLAGS is for setting on single objects; put the same text in
# NAME_TUNING, and a change to it rebuilds them.
define variant
$(BUILD)/obj/$1/%.o: %.c $(BUILD)/obj/$1/own.flags
	$$(Q)mkdir -p $$(@D)
	$$(Q)$$($1_CC) $$(COMMON_FLAGS) $$(C_WARNINGS) $$(INCLUDES) $$($1_CFLAGS) $$($1_OWN_FLAGS) \
	    $$(FILE_FLAGS) -MMD -MP -c $$< -o $$@

$(BUILD)/obj/$1/bearssl/%.o: $(BEARSSL_DIR)/%.c $(BUILD)/obj/$1/bearssl.flags
	$$(Q)mkdir -p $$(@D)
	$$(Q)$$($1_CC) $$(COMMON_FLAGS) -I$(BEARSSL_DIR)/inc -I$(BEARSSL_DIR)/src $$($1_CFLAGS) \
	    $$($1_BEARSSL_FLAGS) $$(FILE_FLAGS) -c $$< -o $$@

$(BUILD)/obj/$1/own.flags: FORCE
	$$(call remember,$$($1_CC) $$(INCLUDES) $$($1_CFLAGS) $$($1_OWN_FLAGS) $$($1_TUNING))

$(BUILD)/obj/$1/bearssl.flags: FORCE
	$$(call remember,$$($1_CC) $(BEARSSL_DIR) $$($1_CFLAGS) $$($1_BEARSSL_FLAGS) $$($1_TUNING))
endef

include $(call find,$(BUILD)/obj,*.d)
