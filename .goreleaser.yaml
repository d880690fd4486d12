version: 2
project_name: lemmacheck

builds:
  - main: ./cmd/lemmacheck
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/lemmacheck/lemmacheck/internal/base/version.Number={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - docs/*.png
      - examples/*.claim
      - fixtures/fashion-pair/LICENSE

checksum:
  name_template: checksums.txt

changelog:
  disable: true
