version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    staticcheck:
      dot-import-whitelist: [github.com/mmcloughlin/avo/build, github.com/mmcloughlin/avo/operand]
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo is made to be imported so, which lets the generator read like assembly.
      - { path: internal/kernel/gen, linters: [revive], text: dot-imports }
      # The methods of Layer and Penalty are explained once, on those interfaces.
      - { path: internal/ae, linters: [revive], text: 'exported method \w+\.(Outputs|Forward|Backward|Parameters|Gradient|Formula|Name|Applies|Measure) should have comment' }
formatters:
  enable: [gofmt]
