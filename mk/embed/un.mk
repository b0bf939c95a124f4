# The library, for firmware that builds with GNU Make; docs/containers.md shows how.
#
# It is compiled with your CC, AR, CPPFLAGS and CFLAGS. Before including this file, you may set:
#   UN_BUILD                        where its output goes
#   UN_BEARSSL_DIR, UN_JSMN_DIR     your own copies; else the source tarball's, else Debian's
# It gives you:
#   UN_LIBRARY                      an archive of the library and BearSSL, and the rule for it
#   UN_CPPFLAGS                     for your files that include <un/...>
#   UN_LWIP_SOURCES                 the lwIP port, to compile with your lwipopts.h

UN_DIR := $(patsubst %/mk/embed/un.mk,%,$(abspath $(lastword $(MAKEFILE_LIST))))
UN_YOUR_GOAL := $(.DEFAULT_GOAL)
include $(UN_DIR)/mk/embed/sources.mk

UN_BUILD ?= build/un
UN_DEPS := $(or $(wildcard $(UN_DIR)/deps),$(UN_BUILD)/deps)
UN_BEARSSL_DIR ?= $(UN_DEPS)/bearssl
UN_JSMN_DIR ?= $(UN_DEPS)/jsmn
UN_BUILD_TIME := $(shell echo $$(($(or $(SOURCE_DATE_EPOCH),$$(date +%s)) / 86400 * 86400)))

UN_LIBRARY := $(UN_BUILD)/libun.a
UN_CPPFLAGS := -I$(UN_DIR)/include -isystem $(UN_BEARSSL_DIR)/inc -DUN_BUILD_TIME=$(UN_BUILD_TIME)U

# $(call un_files,ROOT,PATTERNS)
un_files = $(sort $(wildcard $(addprefix $1/,$2)))

UN_LWIP_SOURCES := $(call un_files,$(UN_DIR),$(UN_LWIP_FILES))
UN_OWN_OBJECTS := $(patsubst $(UN_DIR)/%.c,$(UN_BUILD)/%.o, \
    $(call un_files,$(UN_DIR),$(UN_CORE_FILES)))
UN_BEARSSL_OBJECTS := $(patsubst $(UN_BEARSSL_DIR)/%.c,$(UN_BUILD)/bearssl/%.o, \
    $(call un_files,$(UN_BEARSSL_DIR),$(UN_BEARSSL_FILES)))

un_compile = $(CC) $(CPPFLAGS) $(CFLAGS) -std=c99 -ffunction-sections -fdata-sections -c $< -o $@

$(UN_LIBRARY): $(UN_OWN_OBJECTS) $(UN_BEARSSL_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(UN_OWN_OBJECTS): $(UN_BUILD)/%.o: $(UN_DIR)/%.c $(UN_BEARSSL_DIR)/inc/bearssl.h \
    $(UN_JSMN_DIR)/jsmn.h | $(UN_BUILD)/supervisor.inc
	@mkdir -p $(@D)
	$(un_compile) $(UN_CPPFLAGS) -I$(UN_DIR)/src -I$(UN_BUILD) -isystem $(UN_JSMN_DIR) -MMD -MP

$(UN_BEARSSL_OBJECTS): $(UN_BUILD)/bearssl/%.o: $(UN_BEARSSL_DIR)/%.c
	@mkdir -p $(@D)
	$(un_compile) $(UN_BEARSSL_DEFINES) -I$(UN_BEARSSL_DIR)/inc -I$(UN_BEARSSL_DIR)/src -w

$(UN_BUILD)/supervisor.inc: $(addprefix $(UN_DIR)/,$(UN_SUPERVISOR_FILES))
	$< $@

# One after the other, since they share apt's lists.
$(UN_BUILD)/deps/jsmn.mk: | $(addsuffix .mk,$(filter $(UN_BUILD)/deps/%,$(UN_BEARSSL_DIR)))
$(UN_BUILD)/deps/bearssl.mk: UN_RELEASE := $(UN_BEARSSL_RELEASE)
$(UN_BUILD)/deps/jsmn.mk: UN_RELEASE := $(UN_JSMN_RELEASE)
$(UN_BUILD)/deps/bearssl.mk $(UN_BUILD)/deps/jsmn.mk: $(UN_BUILD)/deps/%.mk:
	@mkdir -p $(@D)
	$(UN_DIR)/mk/fetch-source.sh $* $(UN_RELEASE) $(@D) || \
	    { echo "With un.mk, that variable's name starts with UN_." >&2; exit 1; }
	@touch $@

# The fetched files' stamps are empty. Make starts over once it has made them, and sees the sources.
ifneq ($(MAKECMDGOALS),clean)
include $(addsuffix .mk,$(filter $(UN_BUILD)/deps/%,$(UN_BEARSSL_DIR) $(UN_JSMN_DIR)))
endif
include $(wildcard $(UN_OWN_OBJECTS:.o=.d))

.DEFAULT_GOAL := $(UN_YOUR_GOAL)
