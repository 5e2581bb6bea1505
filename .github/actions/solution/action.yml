name: permgame
description: Checks and fuzzes solutions of the permutation game, and fails if one got slower.

inputs:
  solution:
    description: The path of its source file, or a folder of solutions or of folders with one each.
    required: true
  together:
    description: If true, all the sources below the folder are one solution.
    default: 'false'
  entry:
    description: '`program` or `function`, to override the rule for what is run.'
    default: ''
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
        need jq
        if [[ -d $SOLUTION || ${SOLUTION,,} =~ \.c(c|pp|xx|\+\+)?$ ]]; then need "${CLANG_PACKAGES[@]}"; fi
        "$ROOT/scripts/run" --version
        echo "$BUILDS/release/bin" >>"$GITHUB_PATH"

    - name: Check
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
        TOGETHER: ${{ inputs.together == 'true' && '--together' || '' }}
        ENTRY: ${{ inputs.entry }}
      run: |
        permgame check "$SOLUTION" ${TOGETHER:+--together} ${ENTRY:+--entry "$ENTRY"} \
          --json "$RUNNER_TEMP/permgame-check.json"

    - name: Fuzz
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
        TOGETHER: ${{ inputs.together == 'true' && '--together' || '' }}
        ENTRY: ${{ inputs.entry }}
        FUZZ_TIME: ${{ inputs.fuzz-time }}
      run: |
        fuzzable='.solutions // [.] | any(.program.language | . == "C" or . == "C++")'
        if [[ $(jq "$fuzzable" "$RUNNER_TEMP/permgame-check.json") == true ]]; then
          permgame fuzz "$SOLUTION" ${TOGETHER:+--together} ${ENTRY:+--entry "$ENTRY"} --time "$FUZZ_TIME"
        fi

    - name: Compare with the base
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
        TOGETHER: ${{ inputs.together == 'true' && '--together' || '' }}
        ENTRY: ${{ inputs.entry }}
        BASE: ${{ inputs.base }}
        COMPARE_OPTIONS: ${{ inputs.compare-options }}
      run: |
        if [[ $BASE =~ ^0*$ ]]; then
          echo '::warning::There is no earlier commit to compare with.'
          exit
        fi
        folder=$SOLUTION
        [[ -d $folder ]] || folder=$(dirname -- "$SOLUTION")
        repo() { git -C "$folder" "$@"; }
        [[ $(repo rev-parse --is-shallow-repository) == false ]] || repo fetch -q --unshallow
        if ! repo cat-file -e "$BASE^{commit}" 2>/dev/null; then
          repo fetch -q --end-of-options origin "$BASE"
          BASE=FETCH_HEAD
        fi
        read -ra options <<<"$COMPARE_OPTIONS"
        permgame compare --rev "$BASE" "$SOLUTION" ${TOGETHER:+--together} ${ENTRY:+--entry "$ENTRY"} \
          --confirm --ci "${options[@]}" --markdown "$GITHUB_STEP_SUMMARY"
