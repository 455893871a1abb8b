version: "2"
run:
  build-tags: [lab]
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - gocyclo
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
  settings:
    gocyclo:
      min-complexity: 15
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [telltale]
