-- Windows that show what the server has sent.
local M = {}

--- That of no file or buffer, if need be with a number before `.mir`.
function M.unused_name(stem)
  local name, number = stem .. '.mir', 1
  while vim.uv.fs_stat(name) or vim.fn.bufexists(name) == 1 do
    number = number + 1
    name = ('%s-%d.mir'):format(stem, number)
  end
  return name
end

function M.set_text(buffer, text)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text:gsub('\n$', ''), '\n'))
end

function M.fill(buffer, text)
  vim.bo[buffer].modifiable = true
  M.set_text(buffer, text)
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

--- A window bar would evaluate what follows a `%`.
function M.label(buffer, group, words)
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].winbar = ('%%#%s#%s%%<'):format(group, (words:gsub('%%', '%%%%'):gsub('%c', ' ')))
  end
end

return M
