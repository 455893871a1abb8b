# Each target installs the system packages that it lacks, and says so first.
.DEFAULT_GOAL := build
.PHONY: build cli panel run test race lint e2e e2e-older e2e-latest screenshot lab clean

MAC := $(filter Darwin,$(shell uname -s))
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/telltale
TELLTALE_LAB_AGENTS ?= $(CACHE)/agents
export TELLTALE_LAB_AGENTS

# ARGS goes to the program of `make run`, and TESTFLAGS to `go test`.
# A lab test mostly waits, so more of them run at once than there are cores.
LAB_PARALLEL ?= 4
LAB_TEST = go test -tags lab -count=1 -timeout=60m -parallel=$(LAB_PARALLEL) -v ./e2e
LAB_VERSIONS = current previous oldest
BASIC_DETECTION = PlainTurn|HeadlessTurn|ApprovedCommand|EscapeWhileStreaming|EscapeAtTheDialog|APIError|KilledHost
BASIC_HOOKS = DeliverSignals|RepliesAreAccepted|TurnCodexAmber
BASIC_TESTS = ^Test(Detect($(BASIC_DETECTION))|Hooks($(BASIC_HOOKS))|GuardRefusesAHardResetUntilAllowed)$$
# Compiling the OpenGL bindings a second time, for the race detector, takes minutes.
WITHOUT_OPENGL = $(shell go list -f '{{.ImportPath}} {{.Deps}}' ./... | awk '!/go-gl\/gl\// { print $$1 }')
# These long property tests start no goroutine, so the race detector would only slow them.
ONE_GOROUTINE = ^Test(ATurnThatEverySourceHasEndedIsAtRest|ClaudeRestsOnceEverySourceHasEndedTheTurn)$$
WORKFLOWS := $(wildcard .github/workflows/*.yml)

-include packaging/*.mk e2e/*.mk e2e/bench/*.mk verdict/*.mk scripts/*.mk

build: cli panel

cli:
	CGO_ENABLED=0 go build $(STAMP) -o bin/telltale ./cmd/telltale

panel:
	@scripts/need build
	go build $(STAMP) -o bin/telltale-panel ./cmd/telltale-panel

ifneq ($(MAC),)
run: app
	packaging/macos/run "$(APP)" $(ARGS)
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

# The scripts start the program hundreds of times, and by default each exit would wait a second.
# Packages take turns, since the detector slows the hook so much that beside other tests it misses its deadline.
race:
	@scripts/need build test
	GORACE=atexit_sleep_ms=0 go test -race -p 1 -skip '$(ONE_GOROUTINE)' $(TESTFLAGS) $(WITHOUT_OPENGL)

# Each checkout has its own cache of findings: a shared one names files in checkouts that may be gone.
lint: lint-mac
	go vet -tags lab ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" scripts/tool "$(CACHE)" golangci-lint run
	$(if $(WORKFLOWS),scripts/tool "$(CACHE)" actionlint $(WORKFLOWS))

lab:
	@scripts/need lab build display test deb
	@scripts/agents "$(TELLTALE_LAB_AGENTS)" $(LAB_VERSIONS)
	@scripts/zellij "$(TELLTALE_LAB_AGENTS)"
	go mod download

e2e: lab
	$(LAB_TEST) $(TESTFLAGS)

e2e-older: lab
	TELLTALE_LAB_VERSIONS=previous $(LAB_TEST) -run '$(BASIC_TESTS)' $(TESTFLAGS)
	TELLTALE_LAB_VERSIONS=oldest $(LAB_TEST) -run '$(BASIC_TESTS)' $(TESTFLAGS)

e2e-latest: LAB_VERSIONS += latest
e2e-latest: lab
	TELLTALE_LAB_VERSIONS=latest $(LAB_TEST) $(TESTFLAGS)

screenshot: lab
	$(LAB_TEST) -run '^TestScreenshot$$'
	cp bin/lab/panel.png docs/panel.png

clean:
	rm -rf bin dist
