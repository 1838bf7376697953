-- Windows that show what the server has sent.
local M = {}

function M.fill(buffer, text)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text:gsub('\n$', ''), '\n'))
  vim.bo[buffer].modifiable = false
end

--- Splits a window, and leaves the cursor where it is. Gives the new buffer and window.
function M.open(text, syntax, where)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = 'wipe'
  M.fill(buffer, text)
  local window = vim.api.nvim_open_win(buffer, false, where or { split = 'below' })
  vim.bo[buffer].syntax = syntax
  return buffer, window
end

return M
