name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 check --locked --no-default-features
      - run: cargo +1.95 build --locked --release
      - run: target/release/glyphray info scenes/cornell.toml
      - uses: actions/upload-artifact@v4
        with:
          name: glyphray-${{ runner.os }}
          path: |
            target/release/glyphray
            target/release/glyphray.exe

  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: scripts/test
        env:
          RUSTUP_TOOLCHAIN: "1.95"
