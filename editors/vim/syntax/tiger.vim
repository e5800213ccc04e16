" Highlights Tiger. The contextual keywords match only before the tokens that make them keywords.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'tiger'

syntax keyword tigerConditional if then else
syntax keyword tigerRepeat while for to do break
syntax keyword tigerKeyword let in end of array var type function
syntax keyword tigerConstant nil
syntax keyword tigerType int string
syntax match tigerNumber /\<\d\+\>/
syntax match tigerOperator /:=\|[-+*/=<>&|]/
syntax match tigerFunction /\<\h\w*\ze\s*(/
syntax match tigerKeyword /\<\%(primitive\|method\)\ze\s\+\h\w*\s*(/
syntax match tigerKeyword /\<class\ze\%(\s*{\|\s\+extends\>\|\s\+\h\w*\s*\%({\|extends\>\|$\)\)/
syntax match tigerKeyword /\<\%(new\|extends\)\ze\s\+\%(\%(then\|else\|do\|to\|of\|in\|end\|var\|type\|function\)\>\)\@!\h/
syntax match tigerInclude /\<import\ze\s*"/

syntax match tigerInvalidEscape /\\./ contained
syntax match tigerEscape /\\\%([abfnrtv"\\]\|\^[@-_a-z?]\|x\x\x\|\d\d\d\|\_s\+\\\)/ contained
syntax region tigerString start=/"/ end=/"/ contains=tigerEscape,tigerInvalidEscape

syntax keyword tigerTodo TODO FIXME contained
syntax region tigerComment start=+/\*+ end=+\*/+ contains=tigerComment,tigerTodo,@Spell
syntax match tigerShebang /\%^#!.*/
" Comments nest and strings may span lines, so no nearby line is a safe starting point.
syntax sync fromstart

highlight default link tigerComment Comment
highlight default link tigerConditional Conditional
highlight default link tigerConstant Constant
highlight default link tigerEscape SpecialChar
highlight default link tigerFunction Function
highlight default link tigerInclude Include
highlight default link tigerInvalidEscape Error
highlight default link tigerKeyword Keyword
highlight default link tigerNumber Number
highlight default link tigerOperator Operator
highlight default link tigerRepeat Repeat
highlight default link tigerShebang Comment
highlight default link tigerString String
highlight default link tigerTodo Todo
highlight default link tigerType Type
