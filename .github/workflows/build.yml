name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"
  CARGO_INCREMENTAL: "0"

jobs:
  # The adapters are lavapipe on Linux, WARP on Windows, and the virtual machine's Metal device on macOS.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo check --locked --no-default-features
      - if: runner.os == 'macOS'
        run: brew install tmux
      - if: runner.os != 'Windows'
        run: scripts/test --no-fail-fast
      - if: runner.os == 'Windows'
        run: cargo test --locked --no-fail-fast

  release:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs a glibc as new as the one that it was built with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, program: glyphray }
          - { os: macos-latest, target: aarch64-apple-darwin, program: glyphray }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, program: glyphray.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      NAME: glyphray-${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo build --locked --release --target ${{ matrix.target }}
      # An artifact forgets that a file is executable, and an archive does not.
      - name: Try it and pack it
        shell: bash
        run: |
          "$PROGRAM" info scenes/cornell.toml
          mkdir "$NAME"
          cp "$PROGRAM" README.md LICENSE-APACHE LICENSE-MIT "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz
          if-no-files-found: error
