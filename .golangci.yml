version: "2"

linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, gocyclo, intrange, lll, misspell, modernize, nolintlint, revive, unconvert, unparam]
  settings:
    gocyclo:
      min-complexity: 30
    lll:
      line-length: 160
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A struct tag cannot be wrapped, and a row of a test table reads best on one line.
      - {linters: [lll], source: '`(key|json):"'}
      - {linters: [lll], path: _test\.go}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
