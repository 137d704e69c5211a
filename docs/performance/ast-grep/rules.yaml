id: sleep
language: cpp
severity: error
message: forbidden
rule: {kind: call_expression, has: {field: function, kind: qualified_identifier, regex: "^FPlatformProcess::Sleep$"}}
---
id: goto
language: cpp
severity: error
message: forbidden
rule: {kind: goto_statement}
---
id: new
language: cpp
severity: error
message: forbidden
rule: {kind: new_expression}
---
id: catch
language: cpp
severity: error
message: forbidden
rule: {kind: catch_clause}
---
id: cast
language: cpp
severity: error
message: forbidden
rule: {kind: call_expression, has: {field: function, kind: template_function, has: {field: name, regex: "^const_cast$"}}}
