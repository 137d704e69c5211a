ruleDirs: [ast-grep]
languageGlobs:
  cpp: ["*.h"]
