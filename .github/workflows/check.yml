# Runs each stage of .ci/run, and the engine's tests on the real systems that its `platforms` stage emulates.
name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  stages:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v5
      - id: list
        run: echo "names=$(.ci/run --list | jq -Rnc '[inputs]')" >>"$GITHUB_OUTPUT"

  stage:
    needs: stages
    strategy:
      fail-fast: false
      matrix:
        stage: ${{ fromJSON(needs.stages.outputs.names) }}
    runs-on: ubuntu-latest
    # .ci/tools names Debian's packages. A newer Rust brings new lints, so it is raised by hand.
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run "$STAGE"
        env:
          STAGE: ${{ matrix.stage }}

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: cargo test --locked --no-default-features --test engine --test embedding
