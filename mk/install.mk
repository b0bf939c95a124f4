# make install and make uninstall, and the manual page, completions and notices that they need.

.PHONY: install uninstall lint-completions

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
ZSHDIR ?= $(DATADIR)/zsh/site-functions

# Only some shells expand the ~ in PREFIX=~/.local.
ifneq ($(and $(filter install uninstall,$(MAKECMDGOALS)),$(filter-out /%,$(firstword $(PREFIX)))),)
$(error PREFIX must be an absolute path, not $(PREFIX))
endif

VERSION := $(shell sed -n 's/^.define UN_VERSION "\(.*\)"/\1/p' include/un/config.h)
SHARE := $(BUILD)/share

# The generator links the CLI only to read its tables, so that is compiled as fast as can be.
REFERENCE := $(BUILD)/generated/reference
$(BUILD)/obj/host/port/cli/%.o: FILE_FLAGS += -O0 -g0 -U_FORTIFY_SOURCE
$(REFERENCE): $(call objects,host,$(wildcard mk/reference/*.c) \
    $(filter-out port/cli/main.c,$(CLI_SOURCES))) $(BUILD)/libun.a
	$(Q)$(CC) $(LDFLAGS) $^ -o $@

REFERENCE_FILES := $(addprefix $(SHARE)/un.,1 bash zsh fish)
$(REFERENCE_FILES): $(SHARE)/%: mk/reference/% $(REFERENCE)
	$(Q)mkdir -p $(@D)
	$(Q)$(REFERENCE) <$< >$@

NOTICES := $(SHARE)/NOTICES
$(NOTICES): mk/dist/notices.sh $(BUILD)/un
	$(Q)mkdir -p $(@D)
	$(Q)$< $(BEARSSL_DIR) $(JSMN_DIR) '$(MUSL_DIR)' $(MOZILLA_ROOTS_DIR) '$(STATIC_CC)' >$@

# So that `sudo make install` has nothing left to build.
all: $(REFERENCE_FILES) $(NOTICES)

# Calls $1 with each file, where it goes, and its mode. BearSSL's headers go beside ours, clear of
# any other BearSSL on the system.
define each_installed
$(call $1,$(BUILD)/un,$(BINDIR)/un,755)
$(call $1,$(BUILD)/libun.a,$(LIBDIR)/libun.a,644)
$(foreach header,$(HEADERS),$(call $1,$(header),$(INCLUDEDIR)/un/$(notdir $(header)),644))
$(call $1,$(SHARE)/un.1,$(DATADIR)/man/man1/un.1,644)
$(call $1,$(SHARE)/un.bash,$(DATADIR)/bash-completion/completions/un,644)
$(call $1,$(SHARE)/un.zsh,$(ZSHDIR)/_un,644)
$(call $1,$(SHARE)/un.fish,$(DATADIR)/fish/vendor_completions.d/un.fish,644)
$(call $1,$(NOTICES),$(DATADIR)/doc/un/NOTICES,644)
endef

define install_file
$(Q)install -D -m $3 $1 "$(DESTDIR)$2"

endef

define remove_file
$(Q)rm -f "$(DESTDIR)$2"

endef

# Written in place, since it depends on where that is.
PKG_CONFIG_FILE = $(LIBDIR)/pkgconfig/un.pc
in_prefix = $(subst $() ,\ ,$(subst $(PREFIX)/,$${prefix}/,$1))

define install_all
$(call each_installed,install_file)
$(Q)install -D -m 644 /dev/null "$(DESTDIR)$(PKG_CONFIG_FILE)"
$(Q)printf '%s\n' 'prefix=$(call in_prefix,$(PREFIX))' 'libdir=$(call in_prefix,$(LIBDIR))' \
    'includedir=$(call in_prefix,$(INCLUDEDIR))' '' 'Name: un' \
    'Description: Client library for the unsandbox.com code-execution service' \
    'Version: $(VERSION)' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lun' \
    >"$(DESTDIR)$(PKG_CONFIG_FILE)"
endef

install: all
	$(install_all)
	@echo "Installed un $(VERSION) in $(DESTDIR)$(PREFIX)"

uninstall:
	$(call each_installed,remove_file)
	$(call remove_file,,$(PKG_CONFIG_FILE))
	$(Q)for own in "$(DESTDIR)$(INCLUDEDIR)/un" "$(DESTDIR)$(DATADIR)/doc/un"; do \
	    [ ! -d "$$own" ] || rmdir --ignore-fail-on-non-empty "$$own"; done

lint: lint-completions
lint-completions:
	$(Q)shellcheck mk/reference/un.bash
