" Enough for hovers, and for the parts that the server's semantic tokens leave alone.
if exists('b:current_syntax')
  finish
endif

syntax match mirKey /\%(^\s*\%(- \)\=\|[{,] *\)\@<=[A-Za-z][A-Za-z_-]*\ze:\%(\s\|$\)/
syntax match mirNumber /\<\%(f\=0x[HKLMR]\=\x\+\|\d\+\)\>\|[-+]\%(inf\|[qs]\=nan\)\>/
syntax match mirType /\<\%([spif]\|bf\)\d\+\>/
syntax match mirOpcode /\<\u\w*\>/
syntax match mirName /[%$@][[:alnum:]_.$-]\+/
syntax match mirLabel /^\s*\zsbb\.\d[[:alnum:]_.$-]*/
syntax match mirMarker /^\%(---\|\.\.\.\)/
syntax match mirString /"[^"]*"\|'[^']*'/
syntax match mirComment /;.*\|\%(^\|\s\)\zs#\%(\d\)\@!.*/ contains=mirRun,mirDirective

" What lit reads
syntax match mirRun /\%([#;]\s*\)\@20<=\%(RUN\|\%(RE\)\=DEFINE\|REQUIRES\|UNSUPPORTED\|XFAIL\):/ contained
      \ nextgroup=mirCommands
syntax match mirCommands /.*/ contained contains=mirArgument,mirTool,mirFlag,mirSubstitution,mirPipe,mirQuoted
syntax match mirArgument /[^[:space:]|;&<>%'"\\()=]\+/ contained
syntax match mirTool /\%(\%(RUN:\|[|;&(]\|\snot\s\|\s--crash\s\|\senv\s\)\s*\)\@20<=\a[[:alnum:]_./+-]*\ze\%(\s\|$\)/
      \ contained
syntax match mirFlag /\s\@1<=--\=\a[[:alnum:]_-]*/ contained
syntax match mirSubstitution /%\%({[^}[:space:]]*}\|[/:]\=\w\+\|[{}%]\)/ contained
syntax match mirQuoted /"[^"]*"\|'[^']*'/ contained contains=mirSubstitution
syntax match mirPipe /|[|&]\=\|&&\|;\|\d\=>>\=\%(&\d\)\=\|&>\|<\|\\\s*$/ contained

" What FileCheck reads. Only the server knows which prefixes are live, and greys out the other lines.
syntax match mirDirective
      \ /\%(^\s*[#;]\+\s*\)\@40<=\%(\%(RUN\|\%(RE\)\=DEFINE\|REQUIRES\|UNSUPPORTED\|XFAIL\|COM\|NOTE\|TODO\|FIXME\|XXX\):\)\@!\u[A-Z0-9_-]*\%({LITERAL}\)\=:/
      \ contained nextgroup=mirPattern
syntax match mirPattern /.*/ contained contains=mirCheckOpcode,mirCheckName,mirRegex,mirVariable
syntax match mirCheckOpcode /\%([=:]\s\+\)\@20<=\%(\w\{-}\u[A-Z0-9_]\|\u\>\|t2\=\u\|Return\>\)\@=\a\w*\>[:=]\@!/
      \ contained
syntax match mirCheckName /[%$]\w[[:alnum:]_.$-]*\|\<bb\.\d[[:alnum:]_.$-]*/ contained
syntax match mirRegex /{{.\{-}}}/ contained
syntax match mirVariable /\[\[\%([#@][^]]*\|\$\=\h\w*\)]]/ contained
syntax match mirVariable /\[\[\$\=\h\w*:/ contained nextgroup=mirVariableRegex
syntax match mirVariableRegex /\%(\\.\|\[\%(\[:\w\+:]\|[^]]\)*]\|[^][\\]\)\+/ contained nextgroup=mirVariableEnd
syntax match mirVariableEnd /]]/ contained

highlight default link mirKey Keyword
highlight default link mirNumber Number
highlight default link mirType Type
highlight default link mirOpcode Function
highlight default link mirName Identifier
highlight default link mirLabel Label
highlight default link mirMarker PreProc
highlight default link mirString String
highlight default link mirComment Comment
highlight default link mirRun PreProc
highlight default link mirCommands mirComment
highlight default link mirTool Function
highlight default link mirFlag Identifier
highlight default link mirArgument String
highlight default link mirQuoted String
highlight default link mirSubstitution Special
highlight default link mirPipe Operator
highlight default link mirDirective PreProc
highlight default link mirPattern mirComment
highlight default link mirCheckOpcode mirOpcode
highlight default link mirCheckName mirName
highlight default link mirRegex String
highlight default link mirVariable Special
highlight default link mirVariableRegex mirRegex
highlight default link mirVariableEnd mirVariable

let b:current_syntax = 'mir'
