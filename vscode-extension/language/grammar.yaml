# The TextMate grammar. It colours by shape alone; the server's semantic tokens refine that.
# Each region is a `while` rule and nothing else spans lines, so a half-typed line spoils only itself.
name: LLVM MIR
scopeName: source.llvm-mir
patterns:
  - include: '#ir'
  - include: '#body'
  - include: '#yaml'

repository:
  # The YAML around the functions

  yaml:
    patterns:
      - match: '^(?:---|\.\.\.)(?=\s|$)'
        name: entity.other.document.llvm-mir
      - begin: '(?<!\S)#'
        end: '$'
        name: comment.line.number-sign.llvm-mir
        patterns: [include: '#comment']
      - match: '(?<![^\s{,])([A-Za-z_][\w-]*)\s*(:)(?=\s|$)'
        captures:
          1: { name: entity.name.tag.llvm-mir }
          2: { name: punctuation.separator.key-value.llvm-mir }
      # Registers, blocks and slots are quoted here, and look as they do in a body.
      - match: "'([$%][^']*)'"
        captures:
          1: { patterns: [include: '#operands'] }
      - match: "'[^']*'"
        name: string.quoted.single.llvm-mir
      - include: '#string'
      - match: '(?<![\w.$-])(?:true|false)(?![\w.$-])'
        name: constant.language.llvm-mir
      - include: '#number'
      - match: '(?<=^name:)\s*([^\s#''"]+)'
        captures:
          1: { name: entity.name.function.llvm-mir }
      - match: '[A-Za-z_][\w.$-]*'
        name: string.unquoted.llvm-mir

  # What lit, FileCheck and mirls read in comments

  comment:
    patterns:
      - begin: '\G[#;]*\s*(RUN:)'
        beginCaptures:
          1: { name: keyword.control.run.llvm-mir }
        end: '$'
        patterns: [include: '#shell']
      - begin: '\G[#;]*\s*((?:RE)?DEFINE:)\s*(%\{[^}]*\})?\s*=?'
        beginCaptures:
          1: { name: keyword.control.run.llvm-mir }
          2: { name: variable.language.substitution.llvm-mir }
        end: '$'
        patterns: [include: '#shell']
      - match: '\G[#;]*\s*((?:REQUIRES|UNSUPPORTED|XFAIL):)(.*)'
        captures:
          1: { name: keyword.control.run.llvm-mir }
          2:
            patterns:
              - include: '#check-regex'
              - match: '&&|\|\||!'
                name: keyword.operator.logical.llvm-mir
              - match: '[\w*][\w.=+-]*'
                name: string.unquoted.argument.llvm-mir
      - match: '\G\s*(mirls:)'
        captures:
          1: { name: keyword.control.directive.llvm-mir }
      # Only the server knows which prefixes are live. It greys out a line that FileCheck would pass over.
      - begin: '\G[#;]*\s*(?!(?:COM|NOTE|TODO|FIXME|XXX):)([A-Z][A-Z0-9_-]*(?:\{LITERAL\})?:)'
        beginCaptures:
          1: { name: keyword.control.directive.llvm-mir }
        end: '$'
        patterns: [include: '#check-pattern']

  shell:
    patterns:
      - match: '(?:\G|(?<=[|;&(]|\snot|\s--crash|\senv))\s*\b([A-Za-z][\w./+-]*)(?=\s|$)'
        captures:
          1: { name: support.function.tool.llvm-mir }
      - match: '(?<!\S)(--?[A-Za-z][\w-]*)(?:=([^\s%|''"]+))?'
        captures:
          1: { name: variable.parameter.option.llvm-mir }
          2: { name: string.unquoted.argument.llvm-mir }
      - include: '#substitution'
      - match: '''[^'']*''|"[^"]*"'
        captures:
          0: { name: string.quoted.argument.llvm-mir, patterns: [include: '#substitution'] }
      - match: '\|[|&]?|&&|;|\d?>>?(?:&\d)?|&>|<|\\(?=\s*$)'
        name: keyword.operator.pipe.llvm-mir
      - match: '[^\s|;&<>%''"\\()]+'
        name: string.unquoted.argument.llvm-mir

  substitution:
    match: '%(?:\{[^}\s]*\}|[/:]?\w+|[{}%]|\(line[^)]*\))'
    name: variable.language.substitution.llvm-mir

  # The rest of a pattern keeps the colour of a comment, so that a check does not look like the code below it.
  check-pattern:
    patterns:
      - include: '#check-regex'
      - match: '(\[\[)(\$?[A-Za-z_]\w*)(:)((?:\\.|\[(?:\[:\w+:\]|[^\]])*+\]|[^\[\]\\])*+)(\]\])'
        captures:
          1: { name: punctuation.definition.template-expression.begin.llvm-mir }
          2: { name: variable.other.constant.check.definition.llvm-mir }
          3: { name: punctuation.definition.template-expression.llvm-mir }
          4: { name: string.regexp.llvm-mir }
          5: { name: punctuation.definition.template-expression.end.llvm-mir }
      - match: '(\[\[)([#@][^\]]*|\$?[A-Za-z_]\w*)(\]\])'
        captures:
          1: { name: punctuation.definition.template-expression.begin.llvm-mir }
          2: { name: variable.other.constant.check.llvm-mir }
          3: { name: punctuation.definition.template-expression.end.llvm-mir }
      - match: '(?<![\w.$-])%?bb\.\d+(?:\.[\w.$-]*)?'
        name: entity.name.namespace.block.llvm-mir
      - match: '%(?:stack|fixed-stack|const|jump-table)\.[\w.$-]*'
        name: variable.other.constant.slot.llvm-mir
      - match: '%(?!ir[.-]|subreg\.)[\w$-]+'
        name: variable.other.virtual-register.llvm-mir
      - match: '\$[A-Za-z_]\w*'
        name: variable.parameter.physical-register.llvm-mir
      - match: '(?<=[\w\]}]):([A-Za-z_]\w*)(?=\(|,|\s+=)'
        captures:
          1: { name: entity.name.type.class.llvm-mir }
      # A pattern may as well be assembly or a message, so an opcode must look like one.
      - match: >-
          (?x) (?: \G | (?<=\s=) ) \s*+ (?: (?: frame-\w+ | nofpexcept | n[nisu]\w+ | exact | disjoint | arcp
          | contract | afn | reassoc ) \s+ )*
          ( (?= \w*?[A-Z][A-Z\d_] | [A-Z]\b | t2?[A-Z] | Return\b ) [A-Za-z]\w*+ ) (?![:=])
        captures:
          1: { name: entity.name.function.opcode.llvm-mir }

  check-regex:
    match: '\{\{.*?\}\}'
    name: string.regexp.llvm-mir

  semicolon-comment:
    begin: ';'
    end: '$'
    name: comment.line.semicolon.llvm-mir
    patterns: [include: '#comment']

  # The IR module

  ir:
    begin: '^(---)\s+(\|[-+\d]*)'
    beginCaptures:
      1: { name: entity.other.document.llvm-mir }
      2: { name: keyword.control.block-scalar.llvm-mir }
    while: '^(?!---|\.\.\.|#)'
    contentName: meta.embedded.block.llvm-mir.ir
    patterns:
      - include: '#semicolon-comment'
      - include: '#ir-words'

  ir-words:
    patterns:
      - match: '^\s*((?:[\w.$-]+|"[^"]*"):)'
        captures:
          1: { name: entity.name.namespace.block.llvm-mir }
      - match: '%(?:"[^"]*"|[\w.$-]+)'
        name: variable.other.ir.llvm-mir
      - match: '#\d+'
        name: constant.other.attributes.llvm-mir
      - include: '#global'
      - include: '#metadata'
      - include: '#string'
      - include: '#number'
      - match: '\b(?:i\d+|ptr|void|label|token|metadata|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128)\b'
        name: support.type.llvm-mir
      - match: '\b(?:true|false|null|none|undef|poison|zeroinitializer)\b'
        name: constant.language.llvm-mir
      - match: '\b\w+(?=:)'
        name: variable.other.property.llvm-mir
      # Every name in IR has a sign before it, so any other word is a keyword.
      - match: '[A-Za-z_]\w*'
        name: keyword.other.ir.llvm-mir

  # A function's body

  body:
    begin: '^( *)(body)\s*(:)\s*(\|[-+\d]*)\s*(#.*)?'
    beginCaptures:
      2: { name: entity.name.tag.llvm-mir }
      3: { name: punctuation.separator.key-value.llvm-mir }
      4: { name: keyword.control.block-scalar.llvm-mir }
      5: { name: comment.line.number-sign.llvm-mir }
    while: '^(?=\1[ \t]|\s*$)'
    contentName: meta.embedded.block.llvm-mir.body
    patterns:
      - include: '#semicolon-comment'
      - include: '#label'
      - match: '\b(?:successors|liveins)(?=\s*:)'
        name: keyword.control.llvm-mir
      - include: '#operands'
      # Before the opcode stand only registers, types and flags, so it is the first word that is left.
      - begin: '[A-Za-z][\w.$-]*'
        beginCaptures:
          0: { name: entity.name.function.opcode.llvm-mir }
        end: '(?=;)|\{|$'
        patterns: [include: '#after-opcode']

  label:
    begin: '(?<![\w.$%-])bb\.\d+(?:\.[\w.$-]*)?'
    beginCaptures:
      0: { name: entity.name.namespace.block.llvm-mir }
    end: ':|(?=;)|$'
    patterns: [include: '#operands', include: '#other-keyword']

  after-opcode:
    patterns:
      - begin: '::'
        end: '(?=[;{])|$'
        patterns: [include: '#operands', include: '#other-keyword']
      - include: '#inline-asm'
      - include: '#operands'
      - match: '(?<=target-flags|intpred|floatpred|target-index)\(([^)]*)\)'
        captures:
          1: { name: support.constant.llvm-mir }
      - match: '[A-Za-z][\w.$-]*(?=\(|\s+[$<!@\d-])'
        name: keyword.control.llvm-mir
      - match: '[A-Za-z][\w.$-]*'
        name: support.constant.llvm-mir

  flag:
    name: keyword.control.modifier.llvm-mir
    match: >-
      (?x) (?<![\w.$-]) (?: implicit-def | implicit | def | dead | killed | undef | internal | early-clobber
      | debug-use | renamable | tied-def | frame-setup | frame-destroy | nnan | ninf | nsz | arcp | contract
      | afn | reassoc | nuw | nsw | nusw | exact | nneg | disjoint | samesign | inbounds | nofpexcept
      | noconvergent | unpredictable | lr-split | nonnull | bb-prolog ) (?![\w.$-])

  inline-asm:
    match: >-
      (?x) (?<![\w.$-]) (?: ( sideeffect | alignstack | attdialect | inteldialect | mayload | maystore
      | isconvergent | unwind | foldable | tiedto:\$\d+ )
      | ( reguse | regdef-ec | regdef | clobber | imm | mem | func ) (?: : (\w+) )? ) (?![\w.$-])
    captures:
      1: { name: keyword.control.modifier.llvm-mir }
      2: { name: keyword.control.llvm-mir }
      3: { name: entity.name.type.class.llvm-mir }

  operands:
    patterns:
      - match: '/\*.*?(?:\*/|$)'
        name: comment.block.llvm-mir
      - include: '#flag'
      - match: '%(?:bb|ir-block)\.(?:"[^"]*"|[\w.$-]*)'
        name: entity.name.namespace.block.llvm-mir
      - match: '%(?:stack|fixed-stack|const|jump-table)\.[\w.$-]*'
        name: variable.other.constant.slot.llvm-mir
      - match: '%subreg\.[\w.$-]*'
        name: support.constant.subregister.llvm-mir
      - match: '%ir\.(?:"[^"]*"|[\w.$-]*)'
        name: variable.other.ir.llvm-mir
      - match: '(?:(%[\w$-]+|\b_\b)|(\$[\w$-]*))(\.\w+)?(?::\s*([A-Za-z_]\w*))?'
        captures:
          1: { name: variable.other.virtual-register.llvm-mir }
          2: { name: variable.parameter.physical-register.llvm-mir }
          3: { name: support.constant.subregister.llvm-mir }
          4: { name: entity.name.type.class.llvm-mir }
      - match: '(?<![\w.$-])(?:(?:[spif]|bf)\d+|vscale|x|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128)(?![\w.$-])'
        name: support.type.llvm-mir
      - match: '&(?:"[^"]*"|[\w.$-]*)|<mcsymbol (?:"[^"]*"|[^>]*)>'
        name: entity.name.function.symbol.llvm-mir
      - match: '`[^`]*`'
        name: string.interpolated.llvm-mir
      - include: '#global'
      - include: '#metadata'
      - include: '#string'
      - include: '#number'

  other-keyword:
    match: '[A-Za-z][\w.$-]*'
    name: keyword.control.llvm-mir

  global:
    match: '@(?:"[^"]*"|[\w.$-]+)'
    name: entity.name.function.symbol.llvm-mir

  metadata:
    match: '![\w.$-]+'
    name: entity.other.attribute-name.metadata.llvm-mir

  string:
    match: '"[^"]*"?'
    name: string.quoted.double.llvm-mir

  number:
    match: '(?<![\w.$-])(?:(?:0[xX][HKLMR]?|f0x)\h+|[-+](?:inf|qnan|s?nan\(0x\h+\))|-?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)(?![\w.$-])'
    name: constant.numeric.llvm-mir
