# Each target installs the system packages that it lacks, and says so first.
.DEFAULT_GOAL := build
.PHONY: build cli panel run test lint e2e screenshot lab clean

MAC := $(filter Darwin,$(shell uname -s))
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/telltale
TELLTALE_LAB_AGENTS ?= $(CACHE)/agents
export TELLTALE_LAB_AGENTS

# ARGS goes to the program of `make run`, and TESTFLAGS to `go test`.
LAB_TEST = go test -tags lab -count=1 -timeout=60m -v ./e2e
WORKFLOWS := $(wildcard .github/workflows/*.yml)

-include packaging/*.mk e2e/*.mk e2e/bench/*.mk verdict/*.mk scripts/*.mk

build: cli panel

cli:
	CGO_ENABLED=0 go build $(STAMP) -o bin/telltale ./cmd/telltale

panel:
	@scripts/need build
	go build $(STAMP) -o bin/telltale-panel ./cmd/telltale-panel

ifneq ($(MAC),)
# Started from a shell, the panel would have the terminal's permissions instead of its own.
run: app
	open -n $(APP) --args $(ARGS)
else ifneq ($(DISPLAY),)
run: build
	@scripts/need display
	bin/telltale-panel $(ARGS)
else
run: cli
	@echo "There is no display, so the board appears here."
	bin/telltale watch $(ARGS)
endif

test:
	@scripts/need build test
	go test $(TESTFLAGS) ./...

lint:
	@scripts/need build
	go run ./scripts/check
	go vet -tags lab ./...
	scripts/tool "$(CACHE)" golangci-lint run
	$(if $(WORKFLOWS),scripts/tool "$(CACHE)" actionlint $(WORKFLOWS))

lab:
	@scripts/need lab build display test deb
	@scripts/agents "$(TELLTALE_LAB_AGENTS)"
	go mod download

e2e: lab
	$(LAB_TEST) $(TESTFLAGS)

screenshot: lab
	$(LAB_TEST) -run '^TestScreenshot$$'
	cp bin/lab/panel.png docs/panel.png

clean:
	rm -rf bin dist
