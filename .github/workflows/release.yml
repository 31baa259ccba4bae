# Pushing a tag such as v1.0.0 drafts a release with an archive for each system.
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

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
