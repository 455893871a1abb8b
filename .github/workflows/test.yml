name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Allow the lab its user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  macos:
    strategy:
      fail-fast: false
      matrix:
        # Apple silicon and Intel pass arguments to Objective-C in different ways.
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make test
      - run: make race
        if: ${{ !cancelled() }}

      - name: Compile the AppleScripts whose apps come with macOS
        if: ${{ !cancelled() }}
        run: |
          for name in accessibility terminal; do
            osacompile -o "$RUNNER_TEMP/$name.scpt" "ui/focus/scripts/$name.applescript"
          done

      - run: make lint-mac
        if: ${{ !cancelled() }}

      - name: Build and install the universal app
        if: ${{ !cancelled() }}
        run: |
          make install APP_ARCHS="arm64 amd64"
          app=~/Applications/Telltale.app
          plutil -lint "$app/Contents/Info.plist"
          iconutil --convert iconset --output "$RUNNER_TEMP/icon.iconset" "$app/Contents/Resources/Telltale.icns"
          codesign --verify --deep --strict "$app"
          lipo "$app/Contents/MacOS/telltale" -verify_arch arm64 x86_64
          lipo "$app/Contents/MacOS/telltale-panel" -verify_arch arm64 x86_64

      # These runners have no graphics processor, so the app runs there as the menu-bar item alone.
      - name: Self-test
        if: ${{ !cancelled() }}
        timeout-minutes: 5
        run: |
          report=$RUNNER_TEMP/self-test.txt
          ~/Applications/Telltale.app/Contents/MacOS/telltale-panel --self-test | tee "$report" || true
          grep --quiet '^ok    a signal from a hook' "$report"
          test -z "$(grep '^FAIL' "$report" | grep --invert-match '^FAIL  OpenGL')"

      - name: Run the hooks' copy, then uninstall
        if: ${{ !cancelled() }}
        run: |
          ~/.local/bin/telltale install claude
          ~/.telltale/bin/telltale status
          make uninstall
          test ! -e ~/Applications/Telltale.app

      # The released app needs no patch. This throwaway copy is the only way to run the window code here.
      - name: Self-test the windows, with Apple's software renderer
        if: ${{ !cancelled() }}
        timeout-minutes: 20
        run: |
          go mod vendor
          sed -i '' '/addAttrib(NSOpenGLPFAAccelerated)/d' vendor/github.com/go-gl/glfw/v3.3/glfw/glfw/src/nsgl_context.m
          make run ARGS=--self-test
