# goreleaser release --snapshot --clean writes archives for six platforms to dist/.
version: 2
project_name: knnrank

before:
  hooks:
    - sh -c 'mkdir -p .completions && for shell in bash zsh fish powershell; do go run ./cmd/tui completion $shell > .completions/knnrank.$shell; done'

builds:
  - main: ./cmd/tui
    binary: knnrank
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{.Version}}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - docs/*.md
      - docs/pictures/*
      - src: .completions/*
        dst: completions
        strip_parent: true

# There is no public home to publish to.
release:
  disable: true
changelog:
  disable: true
