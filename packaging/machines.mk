# `telltale machines add` copies the command-line program to Linux machines, so each package carries the
# Linux builds that it is not itself. packaging/extras lays out those that LINUX_BUILDS names.
.PHONY: linux-build-amd64 linux-build-arm64

LINUX_ARCHS = amd64 arm64
OTHER_LINUX_ARCHS := $(if $(MAC),$(LINUX_ARCHS),$(filter-out $(shell go env GOARCH),$(LINUX_ARCHS)))

linux-build-amd64 linux-build-arm64: linux-build-%:
	GOOS=linux GOARCH=$* CGO_ENABLED=0 go build $(STAMP) -o bin/linux/telltale_linux_$* ./cmd/telltale

cli-archives $(if $(MAC),app): $(LINUX_ARCHS:%=linux-build-%)
cli-archives app: export LINUX_BUILDS = $(LINUX_ARCHS:%=bin/linux/telltale_linux_%)
package: $(OTHER_LINUX_ARCHS:%=linux-build-%)
package: export LINUX_BUILDS = $(OTHER_LINUX_ARCHS:%=bin/linux/telltale_linux_%)
