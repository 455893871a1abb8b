# Written for GNU Make 3.81, which macOS ships. docs/install.md and docs/dev/releasing.md describe the targets and variables.
.PHONY: app identity package install uninstall dist tarball deb zip cli-archives checksums

VERSION := $(shell packaging/version)
STAMP = -ldflags '-s -w -X telltale/cmd/internal/release.Version=$(VERSION)'

ARCH = $(shell go env GOARCH)
APP_ARCHS = arm64 amd64
CLI_PLATFORMS = darwin_arm64 darwin_amd64 linux_arm64 linux_amd64

# PACKAGE is the folder that install.sh installs, and that each archive holds.
# iCloud marks any app in a folder that it syncs, and codesign refuses one so marked. So a Mac builds outside the checkout.
BUILT = $(if $(MAC),$(CACHE)/build,bin)
PACKAGE = $(BUILT)/package/telltale
APP = $(BUILT)/Telltale.app

ifneq ($(MAC),)
# Otherwise clang builds for the running macOS only. Info.plist names the same version.
export CGO_CFLAGS = -O2 -g -mmacosx-version-min=12.0
export CGO_LDFLAGS = -O2 -g -mmacosx-version-min=12.0
# The usual folder is behind a link, and too deep for a socket's 104 bytes.
test race: export TMPDIR = /private/tmp
PROGRAMS = app
ARCHIVES = zip
else
PROGRAMS = panel
ARCHIVES = tarball deb
endif

app:
	$(if $(MAC),,$(error The app needs Apple's compiler: run this on a Mac, or `make install` here))
	@scripts/need build
	for arch in $(APP_ARCHS); do \
		GOARCH=$$arch CGO_ENABLED=0 go build $(STAMP) -o bin/thin/telltale.$$arch ./cmd/telltale && \
		GOARCH=$$arch CGO_ENABLED=1 go build $(STAMP) -o bin/thin/telltale-panel.$$arch ./cmd/telltale-panel || exit; \
	done
	mkdir -p bin/universal
	lipo -create $(APP_ARCHS:%=bin/thin/telltale.%) -output bin/universal/telltale
	lipo -create $(APP_ARCHS:%=bin/thin/telltale-panel.%) -output bin/universal/telltale-panel
	packaging/macos/bundle bin/universal $(VERSION) "$(APP)"
	packaging/macos/sign "$(APP)"

identity:
	packaging/macos/identity

package: cli $(PROGRAMS)
	packaging/stage "$(if $(MAC),$(APP),bin)" "$(PACKAGE)"

# What stays on this machine needs only this machine's architecture.
run install: APP_ARCHS = $(ARCH)

install: package
	"$(PACKAGE)/install.sh"

uninstall:
	packaging/install.sh --uninstall

dist: $(ARCHIVES) cli-archives
	$(MAKE) checksums

tarball: package
	packaging/archive "$(PACKAGE)" dist/telltale_$(VERSION)_linux_$(ARCH).tar.gz

deb: package
	@scripts/need deb
	packaging/linux/deb "$(PACKAGE)" $(VERSION) dist

zip: app
	packaging/macos/zip "$(APP)" dist/Telltale_$(VERSION)_macos.zip

cli-archives: cli
	rm -rf bin/cli
	packaging/extras bin/telltale bin/cli/telltale/share
	for platform in $(CLI_PLATFORMS); do \
		GOOS=$${platform%_*} GOARCH=$${platform#*_} CGO_ENABLED=0 go build $(STAMP) -o bin/cli/telltale/bin/telltale ./cmd/telltale && \
		packaging/archive bin/cli/telltale dist/telltale-cli_$(VERSION)_$$platform.tar.gz || exit; \
	done

checksums:
	cd dist && $(if $(MAC),shasum -a 256,sha256sum) *_$(VERSION)_* >SHA256SUMS
