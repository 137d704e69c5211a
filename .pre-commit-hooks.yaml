# Deleting one file can break another, so both hooks run on every commit and see the whole index.
# Outside a commit, as with `pre-commit run --all-files`, they check the work tree.
- id: audit
  name: audit
  description: Build audit from source, which needs Go and a C compiler, and check the staged files.
  entry: audit check --staged
  language: golang
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: audit-system
  name: audit
  description: Check the staged files with the audit that is on the PATH.
  entry: audit check --staged
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
