name: permgame
description: Checks and fuzzes one solution of the permutation game, and fails if it got slower.

inputs:
  solution:
    description: The path of its source file.
    required: true
  base:
    description: The commit to compare with. By default, the base of the pull request or of the push.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  fuzz-time:
    description: The seconds to fuzz for. Only C and C++ are fuzzed.
    default: '30'
  compare-options:
    description: More options for `permgame compare`, such as `--memory-threshold 20`.
    default: ''

runs:
  using: composite
  steps:
    - name: Build permgame
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
      run: |
        source "$GITHUB_ACTION_PATH/../../../scripts/common.sh"
        case $SOLUTION in *.c | *.C | *.cc | *.cpp | *.cxx | *.c++) need "${CLANG_PACKAGES[@]}" ;; esac
        "$ROOT/scripts/run" --version
        echo "$BUILDS/release/bin" >>"$GITHUB_PATH"

    - name: Check
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
      run: |
        permgame check "$SOLUTION"

    - name: Fuzz
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
        FUZZ_TIME: ${{ inputs.fuzz-time }}
      run: |
        case $SOLUTION in
        *.c | *.C | *.cc | *.cpp | *.cxx | *.c++) permgame fuzz "$SOLUTION" --time "$FUZZ_TIME" ;;
        esac

    - name: Compare with the base
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
        BASE: ${{ inputs.base }}
        COMPARE_OPTIONS: ${{ inputs.compare-options }}
      run: |
        if [[ $BASE =~ ^0*$ ]]; then
          echo '::warning::There is no earlier commit to compare with.'
          exit
        fi
        repo() { git -C "$(dirname -- "$SOLUTION")" "$@"; }
        [[ $(repo rev-parse --is-shallow-repository) == false ]] || repo fetch -q --unshallow
        if ! repo cat-file -e "$BASE^{commit}" 2>/dev/null; then
          repo fetch -q --end-of-options origin "$BASE"
          BASE=FETCH_HEAD
        fi
        read -ra options <<<"$COMPARE_OPTIONS"
        permgame compare --rev "$BASE" "$SOLUTION" --confirm --ci "${options[@]}" \
          --markdown "$GITHUB_STEP_SUMMARY"
