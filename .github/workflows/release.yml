# A tag such as v1.2.0 builds and tests the packages, and attaches them to a draft release.
# Nothing is published to npm or PyPI.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: stable
      - run: .ci/run
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends gcc-mingw-w64-x86-64 wine wine64
      - run: scripts/test-windows

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
          use-cache: false
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends gcc-mingw-w64-x86-64
      - run: scripts/release "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: packages-linux-windows
          path: dist

  build-macos:
    strategy:
      matrix:
        include:
          - {runner: macos-15, target: darwin-arm64}
          - {runner: macos-15-intel, target: darwin-amd64}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - run: go test ./...
      - run: scripts/release --target ${{ matrix.target }} "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.target }}
          path: |
            dist/*darwin*
            dist/*macosx*

  install:
    needs: [build, build-macos]
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: packages-*
          merge-multiple: true
          path: dist
      - run: scripts/test-install

  attach:
    needs: [test, install]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: packages-*
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.zip *.tgz *.whl >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
