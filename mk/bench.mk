# Benchmarks. TOPICS names some of the modules in tests/bench/topics; the default is all.

.PHONY: bench bench-topics

PACKAGES_bench += $(PACKAGES_standin) curl

bench: bench-topics
bench-topics: $(BUILD)/un $(BUILD)/measure
	$(Q)BUILD=$(BUILD) PYTHONPATH=tests:tests/e2e $(PYTHON) -m bench $(TOPICS)

$(BUILD)/measure: $(call objects,static,tests/bench/measure.c)
	$(link_static)
