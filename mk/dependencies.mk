# Debian packages, and the sources of BearSSL, jsmn and lwIP.

DEPS := $(BUILD)/deps
BEARSSL_DIR ?= $(DEPS)/bearssl
JSMN_DIR ?= $(DEPS)/jsmn
LWIP_DIR ?= $(DEPS)/lwip

# $(call fetched,DIR) is DIR unless that is the user's own copy.
fetched = $(filter $(DEPS)/%,$1)

BEARSSL_VERSION ?= $(if $(call fetched,$(BEARSSL_DIR)),0.6,custom)
JSMN_VERSION ?= $(if $(call fetched,$(JSMN_DIR)),1.1.0,custom)
LWIP_VERSION ?= $(if $(call fetched,$(LWIP_DIR)),2.1.3,custom)

# lwIP is fetched only for what has this as a prerequisite.
LWIP_READY := $(addsuffix .mk,$(call fetched,$(LWIP_DIR)))
HOST_READY := $(addsuffix .mk,$(call fetched,$(BEARSSL_DIR) $(JSMN_DIR)))

$(DEPS)/bearssl.mk: UPSTREAM = $(BEARSSL_VERSION)
$(DEPS)/jsmn.mk: UPSTREAM = $(JSMN_VERSION)
$(DEPS)/lwip.mk: UPSTREAM = $(LWIP_VERSION)
$(DEPS)/bearssl.mk $(DEPS)/jsmn.mk $(DEPS)/lwip.mk: $(DEPS)/%.mk: | $(DEPS)/packages.mk
	$(Q)flock $(DEPS) mk/fetch-source.sh $* $(UPSTREAM) $(DEPS)
	$(Q)touch $@

BUILD_PACKAGES = gcc libc6-dev binutils musl-tools ca-certificates $(if $(HOST_READY),dpkg-dev)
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
