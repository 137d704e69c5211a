# Holds `audit mcp` to its pinned tool list. After a change that is meant, pin it again:
#   AUDIT=./audit ./audit tools running --config .ci/mcp.auditrc.yaml --format json --output docs/mcp-tools.json
surfaces:
  pinned: {language: json, files: [docs/mcp-tools.json]}
  running:
    command: ["${AUDIT}", mcp, --allow-run]
    expect: audit
    probes:
      - {tool: run_audit, fails: set_project_root}
      - {tool: set_project_root, arguments: {path: examples/mixer}}
      - run_audit
      - {tool: list_tools, arguments: {tool: mixer}}
      - propose_fix
      - list_tests
      - analyze_coverage
      - {tool: run_tests, arguments: {target: .}, fails: the project's root}
drift: {reference: pinned, against: running}
severity: {parity/description-mismatch: error}
