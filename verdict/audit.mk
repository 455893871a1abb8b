.PHONY: audit
audit: ## Judge every turn of the logs in LOGS=FOLDER; with LABELS=FILE, score the labelled turns
	@test -n "$(LOGS)" || { echo "usage: make audit LOGS=FOLDER [LABELS=FILE] [SHOW=VERDICT,...]" >&2; exit 2; }
	@go run ./scripts/audit $(if $(LABELS),-labels "$(LABELS)") $(if $(SHOW),-show "$(SHOW)") "$(patsubst ~/%,$(HOME)/%,$(LOGS))"
