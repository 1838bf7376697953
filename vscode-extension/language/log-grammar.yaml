# The TextMate grammar of pass logs. No rule spans lines, so any part of a long log has its colours at once.
name: LLVM Pass Log
scopeName: source.llvm-mir-log
patterns:
  - match: '(?:[#;] )?\*\*\* IR (?:Dump|Pass|Deleted) .*|# After .*'
    name: markup.heading.banner.llvm-mir
  - match: '# (?:End m|M)achine code for function (.*?)(?:: .*|[:.])?$'
    name: comment.line.number-sign.llvm-mir
    captures:
      1: { name: entity.name.function.llvm-mir }
  - match: '\*\*\* Bad machine code.*|LLVM ERROR: .*|Assertion .* failed.*|Running pass .*'
    name: invalid.failure.llvm-mir
  - match: '(?<!\S)\d+B(?=\s)'
    name: comment.other.slot-index.llvm-mir
  - match: '\b(?:fi#-?|cp#)\d+'
    name: variable.other.constant.slot.llvm-mir
  - include: '#comment'
  - include: 'source.llvm-mir#label'
  - include: '#ir'
  - match: '\b(?:successors|liveins)(?=:)'
    name: keyword.control.llvm-mir
  # Other output is seldom indented, or has a capital in its first word if it is.
  - begin: '(?<=\s\s|=\s)((?:[a-z-]+ )*)(\w*[A-Z]\w*)(?=[\s,]|$)'
    beginCaptures:
      1: { name: keyword.control.modifier.llvm-mir }
      2: { name: entity.name.function.opcode.llvm-mir }
    end: '(?=;)|\{|$'
    patterns:
      - match: '<regmask[^>]*>'
        name: comment.other.mask.llvm-mir
      - include: 'source.llvm-mir#after-opcode'
  - include: 'source.llvm-mir#operands'

repository:
  comment:
    match: ';.*'
    name: comment.line.semicolon.llvm-mir

  # A listing gives each virtual register its class, so `%1 = ` is IR.
  ir:
    begin: >-
      (?x) ^ (?= (?: define | declare | attributes | target | source_filename ) \s | [@!%] \S+ \s = \s
      | [\w.$-]+ : \s* (?: ; \s preds | $ ) | \s+ % [^\s:]+ \s = \s [a-z]
      | \s+ (?: br | ret | store | call | (?: must | no )? tail | switch | invoke | unreachable | resume | fence
      | indirectbr | callbr | \#dbg_\w+ ) \b )
    end: '$'
    patterns: [include: '#comment', include: 'source.llvm-mir#ir-words']
