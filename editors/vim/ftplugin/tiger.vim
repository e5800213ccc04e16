" The buffer settings of Tiger: comments, indentation and the keywords that % matches.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=s:/*,m:\ ,ex:*/ commentstring=/*\ %s\ */
setlocal autoindent expandtab shiftwidth=2 softtabstop=2
let b:match_words = '\<let\>:\<in\>:\<end\>'
let b:undo_ftplugin = 'setlocal comments< commentstring< autoindent< expandtab< shiftwidth<'
let b:undo_ftplugin .= ' softtabstop< | unlet! b:match_words'
