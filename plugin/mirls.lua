vim.filetype.add({ extension = { mir = 'mir' } })

if vim.fn.has('nvim-0.11') == 1 and vim.g.mirls_enable ~= false then
  vim.lsp.enable('mirls')
end
