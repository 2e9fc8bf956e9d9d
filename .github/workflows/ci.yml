name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    container:
      image: rust:1.95-bookworm
      options: --init
    timeout-minutes: 60
    env:
      LC_ALL: C.UTF-8
    steps:
      - uses: actions/checkout@v7
      - name: Let git read the checkout, which is another user's
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/soroban-cost-profiler
          key: ci-${{ hashFiles('**/Cargo.lock', '.ci/**') }}
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: ./bootstrap check
