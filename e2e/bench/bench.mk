# ONLY is a pattern that picks benchmarks or fuzzers by name.
.PHONY: bench fuzz

FUZZTIME = 10s
PEER = bin/lab/peer/node_modules/cc-safety-net

# bin/lab is on the PATH inside the lab.
bench: $(PEER)
	@scripts/need lab build display
	CGO_ENABLED=0 go build -o bin/lab/ ./e2e/bench/testdata/empty ./e2e/bench/testdata/tailer
	go build -o bin/lab/ ./e2e/bench/testdata/window ./cmd/telltale-panel
	go test -c -o bin/lab/ ./hooks/guard ./ui/focus
	@mkdir -p "$(TELLTALE_LAB_AGENTS)" && rm -f bin/lab/figures.md
	go test -tags lab -timeout=30m -benchtime=1x -bench='$(or $(ONLY),.)' ./e2e/bench
	@printf '\n| Figure | Measured | Baseline | Target | Reached |\n|---|---|---|---|---|\n' | cat - bin/lab/figures.md

$(PEER):
	@scripts/need lab
	npm install --prefix bin/lab/peer --ignore-scripts --no-audit --no-fund --loglevel=error cc-safety-net@2.4.5

fuzz:
	@scripts/need build test
	scripts/fuzz $(FUZZTIME) '$(ONLY)'
