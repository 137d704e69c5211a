version: 1
surfaces:
  server: {language: typescript, files: [src/tools/consolidated-tool-definitions.ts], export: consolidatedToolDefinitions}
  native:
    language: cpp
    files: ["plugins/**/Private/MCP/**/*.{h,cpp}"]
    register: MCP_REGISTER_TOOL
    registry: CanonicalToolNames
parity: [{reference: server, against: native}]
params: {surface: server, suites: ["tests/mcp-tools/**/*.mjs", tests/integration.mjs], envelope: params}
contracts:
  - {id: small-files, files: &plugin ["plugins/**/*.{h,cpp}"], max-lines: {limit: 500}}
  - {id: no-sleep, files: *plugin, view: code, forbid: ["FPlatformProcess::Sleep"]}
  - {id: no-conflict-markers, files: *plugin, view: raw, forbid: [{regex: '^(<<<<<<<|>>>>>>>) '}]}
