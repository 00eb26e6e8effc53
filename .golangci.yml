version: "2"
linters:
  default: standard
  exclusions:
    rules:
      # These errors are java's own messages, capitals and full stops included.
      - path: ^internal/(launcher|options)/
        text: ST1005
formatters:
  enable:
    - gofmt
