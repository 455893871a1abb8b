.PHONY: lint-mac

lint-mac:
	@scripts/need build mac
	scripts/lint-mac "$(CACHE)"
