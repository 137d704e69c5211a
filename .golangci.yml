version: "2"

linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, gocyclo, intrange, misspell, modernize, nolintlint, revive, unconvert, unparam]
  settings:
    gocyclo:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
