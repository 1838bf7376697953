-- Run with the repository, the Python that has mirls, and a copy of the small checkout.
local repository, python, checkout = unpack(arg)

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

local function replace(number, old, new)
  local line = vim.fn.getline(number)
  assert(line:find(old, 1, true), line)
  vim.fn.setline(number, (line:gsub(vim.pesc(old), new)))
end

local hear = dofile(repository .. '/tests/neovim/hearing.lua')

local function starts()
  return vim.uv.fs_stat(checkout .. '/started') and vim.fn.readfile(checkout .. '/started') or {}
end

--- Gives the process of an llc that `command` starts, which waits until `release` is called.
local function held(command)
  local count = #starts()
  vim.fn.writefile({}, checkout .. '/hold')
  vim.cmd(command)
  wait_for('llc to start', function()
    return #starts() > count
  end)
  return tonumber(starts()[count + 1])
end
local function release()
  vim.fn.delete(checkout .. '/hold')
end

local function found_by(source)
  return vim.tbl_filter(function(each)
    return each.source == source and each.severity == vim.diagnostic.severity.ERROR
  end, vim.diagnostic.get(0))
end

vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.lsp.config('mirls', {
  cmd = { python, '-m', 'mirls', 'server' },
  settings = { mirls = { toolsPath = checkout .. '/tools' } },
  handlers = {
    ['window/showMessage'] = function(_, params)
      vim.notify(params.message)
    end,
  },
})

-- Opening, editing and saving start nothing.
vim.cmd.edit(checkout .. '/llvm/test/dead.mir')
local saved = text()
for count, opcodes in ipairs({ { 'LGHI', 'LGHJ' }, { 'LGHJ', 'LGHI' } }) do
  replace(13, unpack(opcodes))
  vim.cmd('silent write')
  wait_for('the check', function()
    return #found_by('mirls') == 2 - count
  end)
end
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local function ask(method)
  return client:request_sync(method, { textDocument = vim.lsp.util.make_text_document_params() }, 60000).result
end
local lenses = ask('textDocument/codeLens')
assert(#lenses == 4 and #starts() == 0)

client:exec_cmd(lenses[1].command, { bufnr = 0 })
hear('dead.mir passes')

-- A failure of the unsaved text is on its line.
replace(13, 'LGHI 1', 'LGHI 2')
vim.cmd.MirlsRunTest()
hear('dead.mir fails on line 10')
wait_for('the failure', function()
  return #found_by('test') == 1
end)
assert(found_by('test')[1].lnum == 9 and found_by('test')[1].message:find('$r2d = LGHI 2', 1, true))

vim.cmd.MirlsDiff()
wait_for('the difference', function()
  return #vim.api.nvim_list_wins() == 2
end)
assert(text(vim.fn.winbufnr(2)):find('\n%-%s*%$r2d = LGHI 1\n%+%s*%$r2d = LGHI 2$'))
vim.cmd('silent only')

-- An update is one change, and leaves the file alone.
replace(24, 'Return', '$r3d = LGHI 3')
vim.fn.append(24, '    Return implicit $r3d')
local edited = text()
vim.cmd.MirlsUpdateChecks()
hear('Updated the checks of `first`, `second`')
assert(vim.fn.getline(10) == '    ; CHECK-NEXT: $r2d = LGHI 2')
assert(table.concat(vim.fn.readfile(vim.fn.expand('%')), '\n') == saved)
vim.cmd.MirlsRunTest()
hear('dead.mir passes')
vim.cmd('silent undo')
assert(text() == edited)

-- The server answers while a tool runs, and an edit meanwhile stops the update.
held('MirlsUpdateChecks')
assert(#ask('textDocument/documentSymbol') == 2)
replace(13, 'LGHI 2', 'LGHI 1')
edited = text()
release()
hear('the file changed while')
assert(text() == edited)

-- So does one that the server has not heard of yet.
local apply_edit = client.handlers['workspace/applyEdit']
client.handlers['workspace/applyEdit'] = function(...)
  replace(12, 'LGHI 7', 'LGHI 7 ')
  edited = text()
  return apply_edit(...)
end
vim.cmd.MirlsUpdateChecks()
hear('did not take the new checks')
assert(text() == edited)

local process = held('MirlsRunTest')
vim.cmd.MirlsStop()
wait_for('llc to end', function()
  return not vim.uv.kill(process, 0)
end)
release()

-- The output follows edits.
local function shows(what, side, words)
  wait_for(what, function()
    local window = vim.api.nvim_tabpage_list_wins(0)[side == 'input' and 2 or 3]
    local shown = window and vim.wo[window].winbar .. text(vim.api.nvim_win_get_buf(window))
    return shown and vim.wo[window].diff and shown:find(words, 1, true)
  end)
end
vim.fn.cursor(13, 1)
vim.cmd.MirlsShowOutput()
shows('the input', 'input', 'bb.0:\n    %0:gr64bit = LGHI 7\n    $r2d = LGHI 1')
shows('the output', 'output', 'bb.0:\n    $r2d = LGHI 1')
replace(13, 'LGHI 1', 'LGHJ 5')
shows("llc's refusal", 'output', 'Out of date: line 13: llc refuses')
shows('the last output', 'output', 'bb.0:\n    $r2d = LGHI 1')
replace(13, 'LGHJ', 'LGHI')
shows('the new output', 'output', 'bb.0:\n    $r2d = LGHI 5')
local count = #starts()
replace(2, 'RUN: ', 'RUN: rm -f a; ')
shows('that it waits', 'output', 'the commands have changed')
assert(#starts() == count)

vim.cmd('edit! ' .. checkout .. '/llvm/test/Other/twice.mir')
wait_for('the server', function()
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end)
vim.ui.select = function(items, _, on_choice)
  on_choice(items[2], 2)
end
vim.fn.cursor(13, 1)
vim.cmd.MirlsShowOutput()
shows('assembly', 'output', 'lghi\t%r2, 1')
vim.cmd('MirlsShowOutput 1')
shows('the first RUN line', 'output', 'comes out as it went in')
assert(#vim.api.nvim_list_wins() == 3)
vim.api.nvim_win_close(vim.api.nvim_list_wins()[2], true)
wait_for('both windows to close', function()
  return #vim.api.nvim_list_wins() == 1
end)
for _, each in ipairs(vim.lsp.get_clients()) do
  each:stop()
end
