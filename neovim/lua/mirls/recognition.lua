-- Tells llc's pass logs from other text. vscode-extension/src/logs/signs.ts has the same rule.
local M = {}

-- A build's log that has a listing further down is still a build's log.
local HEAD_LINES = 200
local PLAIN = { [''] = true, text = true, log = true, conf = true }

-- A time, a quotation's `>` or a colour may stand before a line. Words may not, so no test's checks count.
local MARGIN = [=[\C^\%([0-9\t >:.,TZ[\]+/-]\|\e\[[0-9;]*m\)*]=]
local LISTING = [[# Machine code for function \|\dB\s\+bb\.\d\|; predecessors: %bb\.]]
local OPENING = MARGIN .. [[\%(\%([#;] \)\=\*\*\* IR Dump \|]] .. LISTING .. [[\)]]
local MACHINE_CODE = MARGIN .. [[\%(]] .. LISTING .. [[\)]]

--- opt's logs have no machine code.
local function is_pass_log(buffer)
  if vim.fn.match(vim.api.nvim_buf_get_lines(buffer, 0, HEAD_LINES, false), OPENING) < 0 then
    return false
  end
  return vim.api.nvim_buf_call(buffer, function()
    return vim.fn.search(MACHINE_CODE, 'cnw') > 0
  end)
end

--- Neovim cannot tell a server of a buffer without a name. `:write` refuses this one, as it refuses none.
function M.name_if_unnamed(buffer)
  if vim.api.nvim_buf_get_name(buffer) == '' then
    vim.api.nvim_buf_set_name(buffer, ('untitled://%d.log'):format(buffer))
  end
end

function M.consider(buffer)
  if vim.bo[buffer].buftype == '' and PLAIN[vim.bo[buffer].filetype] and is_pass_log(buffer) then
    M.name_if_unnamed(buffer)
    vim.bo[buffer].filetype = 'mirlog'
  end
end

return M
