---@type vim.lsp.Config
return {
  cmd = { 'mirls', 'server' },
  filetypes = { 'mir' },
  root_markers = { 'mirls.toml', '.git' },
}
