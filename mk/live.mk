# `make test-live`: a short check of what we assume of the service, for someone who has an account.

.PHONY: test-live
test-live: $(BUILD)/un
	tests/live/check.sh $(abspath $<)
