vim.filetype.add({ extension = { mir = 'mir' } })

if vim.fn.has('nvim-0.11') == 1 and vim.g.mirls_enable ~= false then
  vim.lsp.enable('mirls')
end

-- Neovim does not watch files on every system, so it tells the server of those that it saves.
vim.api.nvim_create_autocmd('BufWritePost', {
  group = vim.api.nvim_create_augroup('mirls_settings', {}),
  pattern = { 'mirls.toml', '*.target.toml' },
  callback = function(event)
    local saved = { uri = vim.uri_from_bufnr(event.buf), type = vim.lsp.protocol.FileChangeType.Changed }
    for _, client in ipairs(vim.lsp.get_clients({ name = 'mirls' })) do
      client:notify('workspace/didChangeWatchedFiles', { changes = { saved } })
    end
  end,
})
