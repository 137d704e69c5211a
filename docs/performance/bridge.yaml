# The first route that `audit init` writes for nmdMnk/Unreal_mcp.
version: 1
surfaces:
  server: {language: typescript, files: [src/tools/consolidated-tool-definitions.ts], export: consolidatedToolDefinitions}
handlers:
  - surface: server
    through: {function: handleConsolidatedToolCall, files: [src/tools/consolidated-tool-handlers.ts]}
    sends: {call: sendAutomationRequest}
    files: ["plugins/McpAutomationBridge/**/*.{cpp,h}"]
    entries: [{register: RegisterHandler}, {function: ProcessAutomationRequest}]
