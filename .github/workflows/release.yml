# Builds the wheel and the command for each system, and drafts a release with them.
name: release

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
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: dtolnay/rust-toolchain@stable
      - name: Run the tests
        if: runner.os != 'Windows'
        run: cargo test --locked
      # The command's own tests start shell scripts and other outside programs, which need WSL.
      - name: Run the tests that apply on Windows
        if: runner.os == 'Windows'
        run: cargo test --locked --lib --test library
      # Before the wheel, since on Linux that is built in a container that leaves root's files in target/.
      - name: Build the command
        run: |
          cargo build --release --locked
          mkdir dist
          tar -czf dist/rps-${{ matrix.target }}.tar.gz LICENSE -C target/release rps${{ matrix.suffix }}
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --locked --manifest-path bindings/python/Cargo.toml --out dist
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          rps match paper rock
          python -c "import rps_lab; assert rps_lab.match('paper', 'rock').score == 1000"
      - name: Build the source distribution
        if: runner.os == 'Linux'
        run: pipx run maturin sdist --manifest-path bindings/python/Cargo.toml --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
