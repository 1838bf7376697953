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
syntax match mirComment /;.*\|\%(^\|\s\)\zs#\%(\d\)\@!.*/

highlight default link mirKey Keyword
highlight default link mirNumber Number
highlight default link mirType Type
highlight default link mirOpcode Function
highlight default link mirName Identifier
highlight default link mirLabel Label
highlight default link mirMarker PreProc
highlight default link mirString String
highlight default link mirComment Comment

let b:current_syntax = 'mir'
