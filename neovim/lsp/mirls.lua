--- Has a code lens or a code action do what the plugin's command does.
local function through(name)
  return function(command, context)
    local given = command.arguments[1]
    require('mirls')[name]({ buffer = context.bufnr, position = type(given) == 'table' and given.position or nil })
  end
end

---@type vim.lsp.Config
return {
  cmd = { 'mirls', 'server' },
  filetypes = { 'mir', 'mirlog' },
  root_markers = { 'mirls.toml', '.git' },
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  handlers = {
    ['workspace/applyEdit'] = function(...)
      return require('mirls.server').apply_edit(...)
    end,
  },
  commands = {
    ['mirls.runTest'] = through('run_test'),
    ['mirls.showOutput'] = through('show_output'),
    ['mirls.updateChecks'] = through('update_checks'),
  },
}
