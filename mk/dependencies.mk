# Debian packages, and the sources of BearSSL, jsmn, lwIP and musl.

# The source tarball carries them in deps/.
DEPS := $(or $(wildcard deps),$(BUILD)/deps)
BEARSSL_DIR ?= $(DEPS)/bearssl
JSMN_DIR ?= $(DEPS)/jsmn
LWIP_DIR ?= $(DEPS)/lwip

# $(call fetched,DIR) is DIR unless that is the user's own copy.
fetched = $(filter $(DEPS)/%,$1)

# Empty means the system's musl-gcc, which needs no apt but makes `un` about 20 KB larger.
MUSL_DIR ?= $(if $(call fetched,$(BEARSSL_DIR) $(JSMN_DIR)),$(DEPS)/musl)

BEARSSL_VERSION ?= $(if $(call fetched,$(BEARSSL_DIR)),$(UN_BEARSSL_RELEASE),custom)
JSMN_VERSION ?= $(if $(call fetched,$(JSMN_DIR)),$(UN_JSMN_RELEASE),custom)
LWIP_VERSION ?= $(if $(call fetched,$(LWIP_DIR)),2.1.3,custom)
MUSL_VERSION ?= 1.2.3

# lwIP is fetched only for what has this as a prerequisite.
LWIP_READY := $(addsuffix .mk,$(call fetched,$(LWIP_DIR)))
HOST_READY := $(addsuffix .mk,$(call fetched,$(BEARSSL_DIR) $(JSMN_DIR) $(MUSL_DIR)))

$(DEPS)/bearssl.mk: UPSTREAM = $(BEARSSL_VERSION)
$(DEPS)/jsmn.mk: UPSTREAM = $(JSMN_VERSION)
$(DEPS)/lwip.mk: UPSTREAM = $(LWIP_VERSION)
$(DEPS)/musl.mk: UPSTREAM = $(MUSL_VERSION)
$(patsubst %,$(DEPS)/%.mk,bearssl jsmn lwip musl): $(DEPS)/%.mk: | $(DEPS)/packages.mk
	$(Q)flock $(DEPS) mk/fetch-source.sh $* $(UPSTREAM) $(DEPS)
	$(Q)touch $@

BUILD_PACKAGES = gcc libc6-dev binutils ca-certificates $(if $(HOST_READY),dpkg-dev) \
    $(if $(MUSL_DIR),,musl-tools)
GOAL_PACKAGES = $(strip $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))

$(DEPS)/packages.mk: FORCE
	$(Q)mkdir -p $(@D)
	$(Q)mk/packages.sh $(if $(GOAL_PACKAGES),install,check) $@ \
	    $(sort $(BUILD_PACKAGES) $(GOAL_PACKAGES))

# These files are empty. Make brings what it includes up to date before anything else, and starts
# over if one changed, so wildcards see what was installed and fetched.
ifneq ($(filter-out clean distclean,$(or $(MAKECMDGOALS),all)),)
include $(DEPS)/packages.mk $(HOST_READY)
endif
