name: audit
description: Check MCP servers by reading their source, with annotations and a job summary.

inputs:
  args:
    description: The command and its flags, split at spaces.
    default: check
  root:
    description: The project's folder.
    default: .
  since:
    description: "Report only the findings that the merge base with this revision lacks. It needs `fetch-depth: 0`."
    default: ""
  fail-on:
    description: The mildest severity that fails the step, of error, warning and note.
    default: error
  sarif:
    description: A file to write SARIF to.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build audit
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/audit-bin/" ./cmd/audit

    # Inputs go through the environment, so that no branch name is ever read as shell code.
    - name: Run audit
      shell: bash
      env:
        AUDIT_ARGS: ${{ inputs.args }}
        AUDIT_ROOT: ${{ inputs.root }}
        AUDIT_SINCE: ${{ inputs.since }}
        AUDIT_FAIL_ON: ${{ inputs.fail-on }}
        AUDIT_SARIF: ${{ inputs.sarif }}
      run: |
        read -ra args <<<"${AUDIT_ARGS//$'\n'/ }"
        args+=(--root "$AUDIT_ROOT" --fail-on "$AUDIT_FAIL_ON" --format github --report "markdown=$GITHUB_STEP_SUMMARY")
        if [ -n "$AUDIT_SINCE" ]; then args+=(--since "$AUDIT_SINCE"); fi
        if [ -n "$AUDIT_SARIF" ]; then args+=(--report "sarif=$AUDIT_SARIF"); fi
        "$RUNNER_TEMP/audit-bin/audit" "${args[@]}"
