" Detects Tiger programs and their imports by extension.
autocmd BufNewFile,BufRead *.tig,*.tih set filetype=tiger
