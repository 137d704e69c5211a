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
    # hashFiles sees only the workspace, and the action may lie outside it.
    - name: Hash the source of audit
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find "$PWD" \( -name .git -o -name testdata -o -name node_modules \) -prune -o -type f -print0 |
          LC_ALL=C sort -z | xargs -0 git hash-object --no-filters | git hash-object --stdin)
        echo "key=audit-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >>"$GITHUB_OUTPUT"

    - uses: actions/cache/restore@v5
      id: cache
      with:
        path: ${{ runner.temp }}/audit-bin
        key: ${{ steps.source.outputs.key }}

    - uses: actions/setup-go@v7
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build audit
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/audit-bin/" ./cmd/audit

    # Saved now, since a job that fails on a finding would save nothing at its end.
    - uses: actions/cache/save@v5
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/audit-bin
        key: ${{ steps.source.outputs.key }}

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
