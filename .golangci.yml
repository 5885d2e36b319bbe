version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, intrange, nilerr, revive, unconvert, unparam, usestdlibvars, usetesting]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
