# Builds the command and the C libraries for each system. A tag such as v1.2.3 also gets a draft
# release with the archives.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # Programs need no newer glibc than they were linked with, which here is 2.28.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, container: "almalinux:8" }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, container: "almalinux:8" }
          - { target: x86_64-pc-windows-msvc, runner: windows-2022 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - name: Furnish the container
        if: matrix.container
        run: |
          dnf install -y gcc git
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - name: Keep the line ends of scripts and shaders
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          rustup default stable
      - run: scripts/package "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/package/*.tar.gz
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that the tag is the crate's version
        run: ls "shbake-${GITHUB_REF_NAME#v}"-*.tar.gz
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum shbake-*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes shbake-*.tar.gz SHA256SUMS
