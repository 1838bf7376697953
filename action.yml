name: mirls
description: Check LLVM Machine IR, and show the findings on the pull request
inputs:
  paths:
    description: Files and folders to check, one a line
    default: .
  args:
    description: More flags for `mirls check`, with spaces between them
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Check
      shell: bash
      # Inputs go through the environment, so that the shell never takes them for code.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        MIRLS_PATHS: ${{ inputs.paths }}
        MIRLS_ARGS: ${{ inputs.args }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/mirls"
        "$RUNNER_TEMP/mirls/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        paths=()
        while IFS= read -r path; do
          if [[ -n $path ]]; then paths+=("$path"); fi
        done <<<"$MIRLS_PATHS"
        set -o noglob
        "$RUNNER_TEMP/mirls/bin/mirls" check --format github $MIRLS_ARGS -- "${paths[@]}"
