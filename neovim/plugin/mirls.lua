vim.filetype.add({ extension = { mir = 'mir', mirlog = 'mirlog' } })

if vim.fn.has('nvim-0.11') == 1 and vim.g.mirls_enable ~= false then
  vim.lsp.enable('mirls')
end

-- No file name tells a pass log. A buffer without a name is looked at again when text is pasted into it.
vim.api.nvim_create_autocmd({ 'BufReadPost', 'StdinReadPost', 'TextChanged', 'InsertLeave' }, {
  group = vim.api.nvim_create_augroup('mirls_logs', {}),
  callback = function(event)
    local is_new = event.event:find('Read') or vim.api.nvim_buf_get_name(event.buf) == ''
    if is_new and vim.g.mirls_recognize_logs ~= false then
      require('mirls.recognition').consider(event.buf)
    end
  end,
  nested = true,
})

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
