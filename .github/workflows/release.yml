# Builds and tries an archive on each platform. For a tag, it also puts them in a draft release.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
        include:
          # A Linux binary needs a glibc as new as the one that it was built with, so it is built in an old system.
          - os: ubuntu-latest
            container: ubuntu:22.04
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      MOIRAI_GLIBC: '2.35'
      # So that the binary needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Install what the runners have and the container lacks
        if: matrix.container
        run: |
          apt-get update
          apt-get install -y --no-install-recommends build-essential ca-certificates curl git python3
          curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - name: Build the archive, and use it
        run: |
          archive=$(release/archive)
          release/try "$archive"
      - uses: actions/upload-artifact@v4
        with:
          name: moirai-${{ matrix.os }}
          path: target/archives/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --verify-tag --notes 'See CHANGELOG.md.'
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
