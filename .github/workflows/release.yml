# Pushing a tag such as v1.0.0 drafts a release with an archive and a wheel for each system, the site and the npm package.
name: Release

on:
  push:
    tags: ["v*"]

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The C runtime is linked in, so that users need neither a recent glibc nor Visual C++'s DLLs.
          - { os: ubuntu-24.04, binary: candor, flags: "-Ctarget-feature=+crt-static" }
          - { os: windows-latest, binary: candor.exe, flags: "-Ctarget-feature=+crt-static" }
          - { os: macos-latest, binary: candor, flags: "" }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup component add llvm-tools
      - run: cargo test --locked
      - run: bash bench/pgo.sh "target/${{ matrix.binary }}" ${{ matrix.flags }}
      - run: bash .ci/archive "target/${{ matrix.binary }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/*.tar.gz

  wheels:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: stable
          manylinux: auto
          args: --out wheels
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: pip install wheels/*.whl && candor bench 4 && python -c "import candor; print(candor.score(depth=4))"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels/*.whl

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup target add wasm32-unknown-unknown
      - run: make site && node target/npm/command.js <<< "bench 4"
      - run: mkdir web && tar -czf web/candor-site.tar.gz -C target site && npm pack ./target/npm --pack-destination web
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: web/*

  publish:
    needs: [build, wheels, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
