name: permgame
description: Checks and fuzzes solutions of the permutation game, and fails if one got slower.

inputs:
  solution:
    description: >-
      The path of its source file, or a folder of solutions or of folders with one each. With
      `build`, the executable or plug-in that the command makes.
    required: true
  build:
    description: Your own shell command to build it, such as `make`. It runs in copies of the checkout.
    default: ''
  together:
    description: If true, all the sources below the folder are one solution.
    default: 'false'
  entry:
    description: '`program` or `function`, to override the rule for what is run.'
    default: ''
  base:
    description: The commit to compare with. By default, the one that the change was applied to.
    default: ''
  fuzz-time:
    description: The seconds to fuzz for. Only C and C++ are fuzzed.
    default: '30'
  compare-options:
    description: More options for `permgame compare`, such as `--memory-threshold 20`.
    default: ''

outputs:
  findings:
    description: The folder that holds the failing inputs.
    value: ${{ steps.gate.outputs.findings }}
  corpus:
    description: The folder that holds the fuzzer's corpus.
    value: ${{ steps.gate.outputs.corpus }}

runs:
  using: composite
  steps:
    - name: Build permgame
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
        BUILD: ${{ inputs.build }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"

    - name: Check, fuzz and compare
      id: gate
      shell: bash
      env:
        SOLUTION: ${{ inputs.solution }}
        BUILD: ${{ inputs.build }}
        TOGETHER: ${{ inputs.together }}
        ENTRY: ${{ inputs.entry }}
        BASE: ${{ inputs.base }}
        FUZZ_TIME: ${{ inputs.fuzz-time }}
        COMPARE_OPTIONS: ${{ inputs.compare-options }}
      run: bash "$GITHUB_ACTION_PATH/run.sh"
