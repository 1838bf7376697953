-- Run with the repository, the Python that has mirls, the file of pictures, and a pass log.
local repository, python, file, log = unpack(arg)

local function picture_window()
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):rfind(function(window)
    return vim.bo[vim.api.nvim_win_get_buf(window)].syntax == 'mirpicture'
  end)
end

--- The window's bar, and then its text.
local function shown()
  local window = picture_window()
  local bar = vim.api.nvim_eval_statusline(vim.wo[window].winbar, { winid = window, maxwidth = 200 }).str
  return bar .. '\n' .. table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
end

local function wait_for(part)
  local function has_it()
    return shown():find(part, 1, true) ~= nil
  end
  assert(vim.wait(60000, has_it, 10), ('"%s" is not in: %s'):format(part, shown()))
end

local function edit(path)
  vim.cmd.edit({ path, bang = true })
  assert(vim.wait(60000, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end, 10))
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
  vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0 })
end

vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.lsp.config('mirls', { cmd = { python, '-m', 'mirls', 'server' } })
vim.o.lines = 30
edit(file)
local source = vim.api.nvim_get_current_win()

vim.cmd.MirlsLiveRanges()
wait_for('peak 8! of 7 on line 14')
go_to('%2:')
wait_for('GR32 3 of 7: %0 %1 %2')
vim.cmd.MirlsLiveRanges()
assert(#vim.api.nvim_tabpage_list_wins(0) == 2)

vim.api.nvim_set_current_win(picture_window())
assert(vim.fn.getline('.'):find('%2:gr32', 1, true), "the picture's cursor is on the same instruction")
vim.fn.search('peak')
vim.cmd.normal(vim.keycode('<CR>'))
assert(vim.api.nvim_get_current_win() == source and vim.fn.line('.') == 14)

vim.fn.deletebufline('%', 16)
vim.api.nvim_exec_autocmds('TextChanged', { buffer = 0 })
wait_for('peak 5 of 7')
go_to('RUN')
wait_for('Put the cursor in a function')

edit(log)
go_to([[(greedy)\_.\{-}\zsBRC]])
wait_for('sum after greedy')
wait_for(' of 15: %')
assert(#vim.api.nvim_tabpage_list_wins(0) == 3, 'the heading of a long picture has a window')
local row = vim.api.nvim_win_get_cursor(picture_window())[1]
assert(vim.fn.line('w0', picture_window()) <= row and row <= vim.fn.line('w$', picture_window()))

vim.api.nvim_set_current_win(picture_window())
vim.cmd.normal('q')
assert(not picture_window())
go_to('Return')

edit(file)
go_to('MOV32mr')
vim.cmd.MirlsFrame()
wait_for('◀ stored')
vim.api.nvim_set_current_win(picture_window())
vim.cmd.normal(vim.keycode('<CR>'))
assert(vim.fn.getline('.'):find('MOV32rm'), 'Enter goes to the next access')
go_to('PUSH32r')
wait_for('saved $esi (not there now)')
