version: 2
project_name: dewar
dist: build/dist

before:
  hooks:
    - scripts/package-extras build/extras

builds:
  - main: ./cmd/dewar
    env: [CGO_ENABLED=1]
    goos: [linux]
    goarch: [amd64]
    flags: [-trimpath]
    # The symbol table stays, so that perf and crash reports can name the runtime's functions.
    ldflags: [-w]

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: build/extras/dewar.1.gz, dst: man, strip_parent: true }
      - { src: build/extras/dewar.*sh, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    section: java
    maintainer: The dewar project
    description: |-
      Java Virtual Machine that keeps Java hot
      dewar takes java's command line and runs an installed JDK's class library.
      It keeps profiles and optimised code between runs, so programs skip warm-up.
    dependencies: ["libc6 (>= 2.34)"]
    recommends: ["openjdk-25-jre-headless | openjdk-21-jre-headless | java17-runtime-headless"]
    contents:
      - { src: build/extras/dewar.1.gz, dst: /usr/share/man/man1/dewar.1.gz }
      - { src: build/extras/dewar.bash, dst: /usr/share/bash-completion/completions/dewar }
      - { src: build/extras/dewar.zsh, dst: /usr/share/zsh/vendor-completions/_dewar }
      - { src: build/extras/dewar.fish, dst: /usr/share/fish/vendor_completions.d/dewar.fish }
      - { src: README.md, dst: /usr/share/doc/dewar/README.md }
      - { src: docs, dst: /usr/share/doc/dewar/docs, type: tree }

changelog:
  disable: true
