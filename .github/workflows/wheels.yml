# Builds and tests every package. A tag such as v1.2.3 also publishes them: CONTRIBUTING.md says what to set up first.
name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  UR_PROJECT_URL: ${{ github.server_url }}/${{ github.repository }}

jobs:
  # pyproject.toml says which Pythons, and how each wheel is tested.
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install cibuildwheel
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v6
        with:
          name: python-${{ matrix.os }}
          path: wheelhouse/*.whl

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install build twine
      - run: python -m build --sdist
      - run: python -m twine check --strict dist/*
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test -f "dist/royal_game_of_ur-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v6
        with:
          name: python-sdist
          path: dist/*.tar.gz

  # The npm package and the C library.
  engine:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v3
      - run: make js libur
      - run: tar --create --gzip --file dist/libur-linux-x86_64.tar.gz --directory dist libur
      - uses: actions/upload-artifact@v6
        with:
          name: engine
          path: dist/*gz

  # The whole suite, on the systems and compilers that a Linux machine can only imitate.
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --editable ".[dev]"
      - run: python -m pytest --numprocesses auto --dist loadfile -p no:benchmark
        env:
          CI: "" # These machines have no reference data or Chromium, so the tests that need them skip.

  # Each registry has its own job, so that a failure can be run again alone. Neither needs a stored token.
  pypi:
    if: github.ref_type == 'tag'
    needs: [wheels, sdist, engine, tests]
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: python-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  npm:
    needs: pypi
    runs-on: ubuntu-latest
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: engine
      - uses: actions/setup-node@v6
        with:
          node-version: 24 # Its npm is the first with trusted publishing.
      - run: tar --extract --file royal-game-of-ur-*.tgz
      # The registry refuses a package that does not name the repository which publishes it.
      - run: npm pkg set repository.type=git "repository.url=git+$UR_PROJECT_URL.git" && npm publish
        working-directory: package

  # The C library has no registry, so it goes with the tag's release.
  release:
    needs: pypi
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: engine
      - run: gh release create "$GITHUB_REF_NAME" ./*gz --notes "See $UR_PROJECT_URL/blob/$GITHUB_REF_NAME/CHANGELOG.md"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
