-- Sourced once Neovim has started on a faulty .mir file. It prints what the plugin has set up.
local has_findings = vim.wait(60000, function()
  return #vim.diagnostic.get(0) > 0
end, 20)
local clients = vim.lsp.get_clients({ bufnr = 0 })
io.write(vim.json.encode({
  has_findings = has_findings,
  clients = #clients,
  filetypes = clients[1] and clients[1].config.filetypes,
  syntax = vim.b.current_syntax,
  comments = vim.bo.comments,
  shiftwidth = vim.bo.shiftwidth,
  error = vim.v.errmsg,
}))
vim.cmd('qall!')
