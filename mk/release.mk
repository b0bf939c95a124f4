# make dist: the packages, in build/dist. It uses what install.mk defines, so its name sorts later.

.PHONY: dist test-aarch64

DIST := $(BUILD)/dist
MACHINES := x86_64 aarch64
NATIVE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
FOREIGN := $(filter-out $(NATIVE),$(MACHINES))
# What Debian and OCI call them.
ARCH_x86_64 := amd64
ARCH_aarch64 := arm64

PACKAGES_dist += dpkg-dev git $(patsubst %,gcc-%-linux-gnu,$(subst _,-,$(FOREIGN)))
PACKAGES_test-aarch64 += $(PACKAGES_test-e2e)
PACKAGES_test-e2e += $(PACKAGES_dist) qemu-user cmake pkgconf skopeo umoci man-db zsh fish \
    bash-completion $(foreach machine,$(FOREIGN),libc6-dev-$(ARCH_$(machine))-cross)

# $(call program_for,MACHINE)
program_for = $(BUILD)$(if $(filter $(NATIVE),$1),,/$1)/un

# The roots are the same for every machine, so the tools that pack them are not built again.
$(FOREIGN:%=$(BUILD)/%/un): $(BUILD)/%/un: $(PACKED_ROOTS) FORCE
	$(Q)install -D -C -m 644 $< $(<:$(BUILD)/%=$(@D)/%)
	$(Q)$(MAKE) -s BUILD=$(@D) DEPS=$(DEPS) STATIC_CC=$*-linux-gnu-gcc \
	    --assume-old=$(@D)/generated/pack_roots $@

# Packing is quick, and depends on the commit as well as on files, so it is always done.
BINARY_TARBALLS := $(MACHINES:%=$(DIST)/un-$(VERSION)-linux-%.tar.gz)
IMAGE_ARCHIVES := $(MACHINES:%=$(DIST)/un-$(VERSION)-oci-%.tar)
SOURCE_TARBALL := $(DIST)/un-$(VERSION).tar.gz
DEB := $(DIST)/un_$(VERSION)_$(ARCH_$(NATIVE)).deb
PACKED := $(DEB) $(BINARY_TARBALLS) $(IMAGE_ARCHIVES) $(SOURCE_TARBALL)

$(PACKED): FORCE | $(DIST)
$(DIST):
	$(Q)mkdir -p $@

.SECONDEXPANSION:
$(BINARY_TARBALLS): $(DIST)/un-$(VERSION)-linux-%.tar.gz: $$(call program_for,$$*) $(NOTICES) \
    $(REFERENCE_FILES)
	$(Q)mk/dist/binary.sh $@ $(call program_for,$*) $(NOTICES) $(REFERENCE_FILES)

$(IMAGE_ARCHIVES): $(DIST)/un-$(VERSION)-oci-%.tar: $$(call program_for,$$*) $(NOTICES)
	$(Q)mk/dist/oci.sh $@ $(call program_for,$*) $(NOTICES) $(VERSION) $(ARCH_$*)

$(SOURCE_TARBALL): $(LWIP_READY)
	$(Q)mk/dist/source.sh $@ $(MOZILLA_ROOTS_DIR) bearssl=$(BEARSSL_DIR) jsmn=$(JSMN_DIR) \
	    lwip=$(LWIP_DIR) musl=$(or $(MUSL_DIR),$(error The source tarball needs MUSL_DIR))

$(DEB): override DESTDIR = $(BUILD)/obj/deb
$(DEB): override PREFIX = /usr
$(DEB): override LIBDIR = /usr/lib/$(NATIVE)-linux-gnu
$(DEB): override ZSHDIR = /usr/share/zsh/vendor-completions
$(DEB): all
	$(Q)rm -rf $(DESTDIR)
	$(install_all)
	$(Q)mk/dist/deb.sh $@ $(DESTDIR) $(VERSION) $(ARCH_$(NATIVE))

dist: $(PACKED)
	$(Q)cd $(DIST) && sha256sum $(notdir $^) >SHA256SUMS
	@echo "Built $(DIST): $(notdir $^) SHA256SUMS"

programs: dist

# The tests of the program itself, again, on the aarch64 one.
EMULATED_TESTS := $(filter-out $(patsubst %,tests/e2e/test_%%,firmware package standin examples \
    shell_api soak),$(wildcard tests/e2e/test_*.py))

test: test-aarch64
# The size can jump by 4 KiB, where the linker has to work around an erratum of the Cortex-A53.
test-aarch64: programs | $(if $(filter test,$(MAKECMDGOALS)),test-e2e)
	$(Q)mk/check-size.sh $(call program_for,aarch64) $(SIZE_MAX)
	UN_BINARY=$(call program_for,aarch64) UN_RUNNER=qemu-aarch64 \
	    $(PYTHON) -m pytest $(EMULATED_TESTS) -q -n auto $(PYTEST_ARGS)

MYPY_SOURCES += tests/e2e/packages
