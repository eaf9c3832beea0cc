# Builds the desktop program for the three systems when a version is tagged, and drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since the build needs a C library at least as new as its own.
          - { system: ubuntu-22.04, commands: dist/Masume/masume, package: dist/*.tar.gz }
          - { system: windows-latest, commands: dist/Masume/masume-cli.exe, package: dist/*-setup.exe }
          - { system: macos-latest, commands: dist/Masume.app/Contents/MacOS/masume, package: dist/*.dmg }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: python packaging/dev.py build
      - name: Draw a sample with the built program
        run: ${{ matrix.commands }} convert maps/wayside-inn.masume inn.png && test -s inn.png
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: ${{ matrix.package }}
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packages/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
