-- A log's folds, made by hand. `vim.lsp.foldexpr()` would go through every line again after each edit.
local server = require('mirls.server')

local M = {}

-- Folds move with the text, so only a paste or the like calls for new ones.
local MANY_LINES = 20

local function make(ranges)
  local view = vim.fn.winsaveview()
  vim.cmd('normal! zE')
  -- Inner ones first, since a range cannot start inside a closed fold.
  for index = #ranges, 1, -1 do
    vim.cmd(('%d,%dfold'):format(ranges[index].startLine + 1, ranges[index].endLine + 1))
  end
  vim.cmd('silent! %foldopen!')
  vim.fn.winrestview(view)
end

--- A window with another `foldmethod` is left alone.
function M.renew(buffer)
  local client, count = server.client_of(buffer), vim.api.nvim_buf_line_count(buffer)
  local folded = vim.b[buffer].mirls_folded_lines
  if not client or (folded and math.abs(count - folded) < MANY_LINES) then
    return
  end
  local tick, params = vim.b[buffer].changedtick, { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  client:request('textDocument/foldingRange', params, function(_, ranges)
    if type(ranges) ~= 'table' or not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      return
    end
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      vim.b[buffer].mirls_folded_lines = count
      if vim.wo[window].foldmethod == 'manual' then
        vim.api.nvim_win_call(window, function()
          make(ranges)
        end)
      end
    end
  end, buffer)
end

return M
