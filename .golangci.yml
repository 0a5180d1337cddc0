version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The methods of Layer and Penalty are explained once, on those interfaces.
      - { path: internal/ae, linters: [revive], text: 'exported method \w+\.(Outputs|Forward|Backward|Parameters|Gradient|Formula|Name|Applies|Measure) should have comment' }
formatters:
  enable: [gofmt]
