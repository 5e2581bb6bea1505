name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.head_ref || github.sha }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        profile: [gcc, clang, asan, tsan]
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test ${{ matrix.profile }}

  lint:
    runs-on: ubuntu-24.04
    container: debian:12 # what clang-format and clang-tidy ask for changes with their version
    timeout-minutes: 20
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && scripts/lint

  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: scripts/fuzz --seed 1 --time 10

  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test-packages

  regress:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Compare with the first parent of the pull request's merge, or with main before the push
        env:
          BASE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || github.event.before }}
        run: |
          git cat-file -e "$BASE^{commit}" || BASE=
          scripts/regress --ci ${BASE:+"$BASE"} --markdown "$RUNNER_TEMP/regress.md"
      - name: Show the table
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/regress.md" >>"$GITHUB_STEP_SUMMARY" || true
