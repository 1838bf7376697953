- id: mirls
  name: mirls
  description: Check LLVM Machine IR
  language: python
  entry: mirls check
  files: \.mir$
  # mirls shares the files among the cores itself.
  require_serial: true
