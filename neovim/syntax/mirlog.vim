" Pass logs. No rule spans lines, so any part of a long log has its colours at once.
if exists('b:current_syntax')
  finish
endif

syntax match mirlogNumber /\<\%(0x\x\+\|\d\+\)\>/
syntax match mirlogType /\<\%([spif]\|bf\)\d\+\>/
syntax match mirlogFlag /\<\%(implicit\%(-def\)\=\|killed\|dead\|undef\|renamable\|early-clobber\|frame-\w\+\)\>/
syntax match mirlogOpcode /\%(\s\s\|= \|\l \)\@2<=\l\=\d\=\u\w*\ze\%([ ,]\|$\)/ contained
syntax match mirlogName /[%$@][[:alnum:]_.$-]\+\|\<\%(fi#-\=\|cp#\)\d\+/
syntax match mirlogLabel /\<bb\.\d[[:alnum:]_.$-]*/
syntax match mirlogKey /\<\%(successors\|liveins\)\ze:/
syntax match mirlogString /"[^"]*"/
syntax match mirlogFaint /\<\d\+B\ze\s\|<regmask[^>]*>/
syntax match mirlogComment /;.*\|# \%(End m\|M\)achine code for function .*/
" Other output is seldom indented.
syntax match mirlogIndented /\s\s.*/ contains=mirlogNumber,mirlogType,mirlogFlag,mirlogOpcode,mirlogName,mirlogLabel,
      \mirlogKey,mirlogString,mirlogFaint,mirlogComment,mirlogBanner,mirlogFailure
syntax match mirlogBanner /\%([#;] \)\=\*\*\* IR \%(Dump\|Pass\|Deleted\) .*\|# After .*/
syntax match mirlogFailure /\%(\*\*\* Bad machine code\|LLVM ERROR: \|Assertion .* failed\|Running pass \).*/
syntax sync maxlines=1

highlight default link mirlogNumber Number
highlight default link mirlogType Type
highlight default link mirlogFlag Keyword
highlight default link mirlogOpcode Function
highlight default link mirlogName Identifier
highlight default link mirlogLabel Label
highlight default link mirlogKey Keyword
highlight default link mirlogString String
highlight default link mirlogFaint Comment
highlight default link mirlogComment Comment
highlight default link mirlogBanner Title
highlight default link mirlogFailure ErrorMsg

let b:current_syntax = 'mirlog'
