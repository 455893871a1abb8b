name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  GOFLAGS: -trimpath

jobs:
  test:
    uses: ./.github/workflows/test.yml

  linux:
    strategy:
      matrix:
        # The packages need the builder's glibc or a newer one, so the builder is old.
        include:
          - { runner: ubuntu-22.04, targets: tarball deb cli-archives }
          - { runner: ubuntu-22.04-arm, targets: tarball deb }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: make ${{ matrix.targets }} VERSION="${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      HAS_CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Unlock the Developer ID and the notary's key
        if: env.HAS_CERTIFICATE == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          KEY: ${{ secrets.NOTARY_KEY }}
          KEY_ID: ${{ secrets.NOTARY_KEY_ID }}
          ISSUER: ${{ secrets.NOTARY_ISSUER }}
        run: |
          cd "$RUNNER_TEMP"
          keychain=$PWD/signing.keychain-db password=$(uuidgen)
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security list-keychains -d user -s "$keychain"

          base64 --decode <<<"$CERTIFICATE" >certificate.p12
          security import certificate.p12 -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          printf '%s\n' "$KEY" >key.p8
          xcrun notarytool store-credentials release --key key.p8 --key-id "$KEY_ID" --issuer "$ISSUER" --keychain "$keychain"
          rm certificate.p12 key.p8

          printf '%s\n' "IDENTITY=Developer ID Application" NOTARY_PROFILE=release "NOTARY_KEYCHAIN=$keychain" >>"$GITHUB_ENV"
      - run: make zip VERSION="${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist

  publish:
    needs: [test, linux, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Publish, with checksums and the Homebrew cask
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=${GITHUB_REF_NAME#v}
          make checksums VERSION="$version"
          sum=$(awk '/_macos\.zip$/ { print $1 }' dist/SHA256SUMS)
          sed "s|@VERSION@|$version|; s|@SHA256@|$sum|; s|@REPOSITORY@|$GITHUB_REPOSITORY|" packaging/macos/telltale.rb >dist/telltale.rb
          prerelease=false
          [[ $version != *-* ]] || prerelease=true
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$prerelease"
