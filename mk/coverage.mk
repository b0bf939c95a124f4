# `make coverage`: the lines of src/ that the unit tests reach. It fails under 90%.

.PHONY: coverage
PACKAGES_coverage += gcovr $(PACKAGES_test-unit)

counted_CC = $(CC)
counted_CFLAGS = -O0 --coverage -fno-sanitize=all
counted_OWN_FLAGS = $(HOST_DEFINES)
$(eval $(call variant,counted))

COUNTED_OBJECTS := $(call objects,counted,$(CORE_SOURCES))
COUNTED_TESTS := $(UNIT_TESTS:$(BUILD)/unit/%=$(BUILD)/coverage/%)

# The counted objects come first, so the archive gives only what is outside src/.
$(COUNTED_TESTS): $(BUILD)/coverage/%: $(SANITIZED)/tests/unit/%.o $(COUNTED_OBJECTS) \
    $(SANITIZED)/libsupport.a $(SANITIZED)/libun.a
	$(call link_sanitized,-lcmocka --coverage)

coverage: $(COUNTED_TESTS) $(CERTIFICATES)/ec-root.pem
	$(Q)rm -f $(COUNTED_OBJECTS:.o=.gcda)
	$(Q)for test in $(COUNTED_TESTS); do \
	    CERTIFICATES=$(CERTIFICATES) $$test >$$test.log 2>&1 || { cat $$test.log; exit 1; }; done
	$(Q)gcovr --root . --filter src/ --fail-under-line 90 --print-summary $(BUILD)/obj/counted
