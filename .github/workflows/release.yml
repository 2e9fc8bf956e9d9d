# A tag such as v0.1.0 makes a draft release: the source tarball, Linux archives, Homebrew bottles and the formula.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  source:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - run: ./bootstrap
      - run: make -C build -j"$(nproc)" distcheck
      - name: Hold the version to the tag
        run: test -f "build/soroban-cost-profiler-${GITHUB_REF_NAME#v}.tar.gz"
      - name: Fill in the formula
        run: |
          mkdir out
          cp build/soroban-cost-profiler-*.tar.gz out
          cd out
          tarball=$(ls)
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          sed -e "s|@HOMEPAGE@|$home|" -e "s|@URL@|$home/releases/download/$GITHUB_REF_NAME/$tarball|" \
            -e "s|@SHA256@|$(sha256sum "$tarball" | cut -d' ' -f1)|" \
            ../release/soroban-cost-profiler.rb >soroban-cost-profiler.rb
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: out

  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - run: ./bootstrap check
      - run: apt-get install -y libelf-dev
      - run: release/build && release/library-sources build-release/*.tar.gz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: build-release/*.tar*

  macos:
    needs: source
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: source
      - name: Build, test and bottle the formula
        run: |
          formula=local/release/soroban-cost-profiler
          brew tap-new --no-git local/release
          cp soroban-cost-profiler.rb "$(brew --repository local/release)/Formula"
          # The formula's URL does not answer until the release is public.
          cache=$(brew --cache --build-from-source "$formula")
          mkdir -p "$(dirname "$cache")"
          mv soroban-cost-profiler-*.tar.gz "$cache"
          brew install --build-bottle "$formula"
          brew test "$formula"
          brew bottle --no-rebuild "$formula"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: "*.bottle.tar.gz"

  publish:
    needs: [source, linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- * >../SHA256SUMS && mv ../SHA256SUMS .
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
