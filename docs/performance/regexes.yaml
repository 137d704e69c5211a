# The regexes of patterns.txt, one contract each.
version: 1
contracts:
  - {id: p1, files: &sources ["**/*.{cpp,h,cs,ts,mjs}"], forbid: [{regex: 'FPlatformProcess::Sleep\s*\('}]}
  - {id: p2, files: *sources, forbid: [{regex: 'UPackage::SavePackage\s*\('}]}
  - {id: p3, files: *sources, forbid: [{regex: '\bGEditor->GetEditorWorldContext\(\)'}]}
  - {id: p4, files: *sources, forbid: [{regex: '(?i)phase[ _-]*\d'}]}
  - {id: p5, files: *sources, forbid: [{regex: '\b(TODO|FIXME|HACK)\b'}]}
  - {id: p6, files: *sources, forbid: [{regex: 'using\s+namespace\s+std\b'}]}
  - {id: p7, files: *sources, forbid: [{regex: '\bprintf\s*\('}]}
  - {id: p8, files: *sources, forbid: [{regex: '\b(strcpy|strcat|sprintf)\s*\('}]}
  - {id: p9, files: *sources, forbid: [{regex: '\breinterpret_cast\s*<'}]}
  - {id: p10, files: *sources, forbid: [{regex: '\bconst_cast\s*<'}]}
  - {id: p11, files: *sources, forbid: [{regex: '#\s*include\s+"\.\./'}]}
  - {id: p12, files: *sources, forbid: [{regex: '\bgoto\s+\w+'}]}
  - {id: p13, files: *sources, forbid: [{regex: 'catch\s*\(\s*\.\.\.\s*\)'}]}
  - {id: p14, files: *sources, forbid: [{regex: '\bANY_PACKAGE\b'}]}
  - {id: p15, files: *sources, forbid: [{regex: 'UE_LOG\(\s*LogTemp\b'}]}
  - {id: p16, files: *sources, forbid: [{regex: '\bcheck\(\s*false\s*\)'}]}
  - {id: p17, files: *sources, forbid: [{regex: '\bnew\s+U[A-Z]\w+'}]}
  - {id: p18, files: *sources, forbid: [{regex: '(?i)(password|api_?key)\s*=\s*"[^"]+"'}]}
  - {id: p19, files: *sources, forbid: [{regex: 'FlushRenderingCommands\s*\(\s*\)'}]}
  - {id: p20, files: *sources, forbid: [{regex: '\bStaticLoadObject\s*\([^)]*\)'}]}
