version: 1
contracts:
  - id: sleep
    files: ["plugins/**/*.{cpp,h}"]
    query: {forbid: '((call_expression function: (qualified_identifier) @f) @match (#eq? @f "FPlatformProcess::Sleep"))'}
  - id: goto
    files: ["plugins/**/*.{cpp,h}"]
    query: {forbid: '(goto_statement)'}
  - id: new
    files: ["plugins/**/*.{cpp,h}"]
    query: {forbid: '(new_expression)'}
  - id: catch
    files: ["plugins/**/*.{cpp,h}"]
    query: {forbid: '(catch_clause)'}
  - id: cast
    files: ["plugins/**/*.{cpp,h}"]
    query: {forbid: '((call_expression function: (template_function name: (identifier) @f)) @match (#eq? @f "const_cast"))'}
