.PHONY: fuzz

FUZZTIME = 10s

fuzz:
	@scripts/need build test
	scripts/fuzz $(FUZZTIME) '$(ONLY)'
