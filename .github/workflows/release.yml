# Builds the command, the C libraries and the wheel for each system, and the npm package and the page.
# A tag such as v1.2.3 also gets a draft release with them. Nothing goes to a registry.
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
          dnf install -y gcc git python3.11-pip
          alternatives --set python3 /usr/bin/python3.11
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - name: Keep the line ends of scripts and shaders
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.11"
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          rustup default stable
      - run: scripts/package "$TARGET"
      - name: Build the wheel
        run: |
          python3 -m pip install --constraint .ci/requirements.txt maturin
          own=bindings/python/python/shbake
          cp LICENSE-APACHE "$own/LICENSE-APACHE.txt"
          cp LICENSE-MIT "$own/LICENSE-MIT.txt"
          scripts/notices "$own/THIRD-PARTY-NOTICES.txt" --manifest-path bindings/python/Cargo.toml --target "$TARGET"
          maturin build --locked --release --manifest-path bindings/python/Cargo.toml --out target/package
          python3 -m pip install target/package/*.whl
          python3 -c 'import shbake; print(shbake.bake("assets/sun_and_sky.exr", device="cpu"))'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            target/package/*.tar.gz
            target/package/*.whl
          if-no-files-found: error

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: SHBAKE_NOTICES=1 scripts/build-web
      - run: tar -czf target/web/shbake-page.tar.gz -C target/web page
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: target/web/shbake-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [package, web]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that the tag is each package's version
        run: ls "shbake-${GITHUB_REF_NAME#v}"{-*.tar.gz,-*.whl,.tgz}
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum shbake-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes shbake-* SHA256SUMS
