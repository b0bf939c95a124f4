# make            build/un, build/libun.a and build/include; installs no system package
# make test       unit tests, end-to-end tests and size limits (test-unit, test-e2e, size)
# make lint       formatters and linters; `make format` applies the C formatting
# make demo       run an example against a local stand-in for the service
# make standin    keep the stand-in running, with its settings in build/standin.env
# make bench      speed and memory, beside curl
# make install    under PREFIX (/usr/local) and DESTDIR; uninstall undoes it
# make dist       the .deb, tarballs and OCI images, in build/dist
# make clean      remove what was built; distclean also removes the fetched sources
#
# V=1 shows the commands. BEARSSL_DIR, JSMN_DIR, LWIP_DIR and MUSL_DIR name your own copies.
#
# Sources are found by wildcard. Anything else is added by a new mk/NAME.mk, which is read after
# those named below and may:
#   PACKAGES_GOAL += ...            name Debian packages that `make GOAL` installs when missing
#   test size bench lint: TARGET    add a step; `programs: FILE` adds what the e2e tests run
#   TIDY_SOURCES += FILE...         have more C checked; build/lint/DIR/%: TIDY_FLAGS += ...
#   MYPY_SOURCES += PATH...         have more Python type-checked
#   $(eval $(call variant,NAME))    compile any X.c to build/obj/NAME/X.o (see mk/compile.mk)

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.PHONY: all clean distclean FORCE

BUILD := build
PYTHON := /usr/bin/python3

Q := $(if $(V),,@)
# Every file under the directories $1 whose name matches the pattern $2.
find = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -type f -name '$2')))

all:

include mk/embed/sources.mk
BASE_FRAGMENTS := $(patsubst %,mk/%.mk,dependencies compile host static test lint)
include $(BASE_FRAGMENTS) $(filter-out $(BASE_FRAGMENTS),$(sort $(wildcard mk/*.mk)))

clean:
	rm -rf $(filter-out $(DEPS),$(wildcard $(BUILD)/*))

distclean:
	rm -rf $(BUILD)
