local M = {}

--- Runs the llc of the `mirls.llcPath` setting on the current buffer.
function M.check_with_llc()
  local client = vim.lsp.get_clients({ bufnr = 0, name = 'mirls' })[1]
  if not client then
    return vim.notify('mirls is not attached to this buffer; see :checkhealth mirls', vim.log.levels.ERROR)
  end
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  client:exec_cmd({
    title = 'Check with llc',
    command = 'mirls.checkWithLlc',
    arguments = { { uri = place.textDocument.uri, position = place.position } },
  }, { bufnr = 0 }, function(problem)
    if problem then
      vim.notify(problem.message, vim.log.levels.ERROR)
    end
  end)
end

return M
