" The text of :MirlsLiveRanges and :MirlsFrame.
if exists('b:current_syntax')
  finish
endif

syntax match mirPictureTitle /\%1l.*/
syntax match mirPictureName /[%$][[:alnum:]_.-]\+/
syntax match mirPictureLabel /\s\zsbb\.\d\+/
syntax match mirPictureBar /[│┃▁▂▃▄▅▆▇█]\+/
syntax match mirPictureMark /[●○◉◀]/
syntax match mirPictureExcess /\d\+!/
syntax match mirPictureGap /^….*/

highlight default link mirPictureTitle Title
highlight default link mirPictureName Identifier
highlight default link mirPictureLabel Label
highlight default link mirPictureBar DiagnosticInfo
highlight default link mirPictureMark Special
highlight default link mirPictureExcess DiagnosticError
highlight default link mirPictureGap Comment

let b:current_syntax = 'mirpicture'
