-- Run with the repository, the Python that has mirls, and a copy of the small checkout with a faulty `bug.txt`.
local repository, python, folder = unpack(arg)

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), 'timed out waiting for ' .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

local function has(whole, part)
  assert(whole:find(part, 1, true), ('"%s" is not in: %s'):format(part, whole))
end

local notice
vim.notify = function(message)
  notice = message
end
local function told_by(command)
  notice = nil
  vim.cmd(command)
  wait_for('a message from ' .. command, function()
    return notice
  end)
  return notice
end

local function listed_by(command)
  vim.fn.setloclist(0, {}, 'f')
  vim.cmd(command)
  wait_for('a list from ' .. command, function()
    return #vim.fn.getloclist(0) > 0
  end)
  vim.cmd.lclose()
  return vim.iter(vim.fn.getloclist(0)):fold('', function(lines, item)
    return ('%s%d%s %s\n'):format(lines, item.lnum, item.type, item.text)
  end)
end

local function first_fault()
  wait_for('a diagnostic', function()
    return #vim.diagnostic.get(0) > 0
  end)
  return vim.diagnostic.get(0)[1]
end

local function answer(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return assert(client:request_sync('textDocument/' .. method, params, 60000)).result
end

vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.lsp.config('mirls', {
  cmd = { python, '-m', 'mirls', 'server' },
  settings = { mirls = { toolsPath = folder .. '/tools' } },
})
vim.cmd.cd(folder)

-- Other logs, and tests that quote a listing, are left alone.
local listing = { '# Machine code for function f: IsSSA', '', 'bb.0:', '  $r2d = LGHJ 1', '  Return implicit $r2d' }
for name, lines in pairs({
  ['build.log'] = vim.list_extend(vim.fn['repeat']({ '[1/2] Building' }, 200), listing),
  ['opt.log'] = { '*** IR Dump After SROAPass on f ***' },
  ['test.txt'] = { '; CHECK: ' .. listing[1] },
}) do
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
  assert(vim.bo.filetype ~= 'mirlog', name)
end

vim.cmd.edit('bug.txt')
local log, fault = vim.api.nvim_get_current_buf(), first_fault()
has(fault.message, 'after systemz-elim-compare: ')
has(vim.fn.getline(fault.lnum + 1), 'BRCTG killed renamable $r4d')
assert(not vim.uv.fs_stat('started'))

-- The outline, folds, a hover and a definition
local outline = answer('documentSymbol')
assert(outline[1].name == 'sum' and outline[2].name == 'twice' and outline[1].children[1].name == 'systemz-isel')
wait_for('folds', function()
  return vim.fn.foldlevel(fault.lnum + 1) == 2
end)
vim.cmd('normal! zM')
has(vim.fn.getline(vim.fn.foldclosed(fault.lnum + 1)), '(systemz-elim-compare)')
vim.cmd('normal! zR')
vim.fn.cursor(1, 1)
vim.fn.search([[CGHI \zs%4]])
has(answer('hover').contents.value, '%4:gr64bit = AGHIK')
has(vim.fn.getline(answer('definition')[1].range.start.line + 1), '%4:gr64bit = AGHIK')

-- The lists
has(listed_by('MirlsFollow'), 'sum: register-coalescer  %4 is merged into %12')
has(listed_by('MirlsFind = BRCTG'), ('%d · renamable $r3d = BRCTG'):format(fault.lnum + 1))
local passes = listed_by('MirlsPasses')
has(passes, ('sum: systemz-elim-compare  +2 -5\n%dE '):format(fault.lnum + 1))
assert(not passes:find('opt%-phis'))
has(listed_by('MirlsPasses!'), 'sum: opt-phis\n')
assert(vim.deep_equal(vim.fn.getcompletion('MirlsDiff machine-cp', 'cmdline'), { 'machine-cp', 'machine-cp,1' }))

-- What a pass did
has(told_by('MirlsDiff gredy'), 'did you mean `greedy`?')
has(told_by('MirlsDiff! opt-phis'), 'means the same')
vim.cmd('MirlsDiff systemz-elim-compare')
wait_for('the diff', function()
  return vim.fn.tabpagenr() == 2
end)
local sides = vim.fn.tabpagebuflist()
assert(#sides == 2 and vim.wo.diff)
has(text(sides[1]), 'CGHI')
has(text(sides[2]), 'BRCTG')
vim.cmd.tabclose()

-- MIR, and tests
vim.cmd('MirlsShow greedy')
wait_for('the MIR', function()
  return vim.bo.filetype == 'mir'
end)
has(text(), '-run-pass=none')
assert(vim.fn.expand('%') == 'sum-after-greedy.mir' and not vim.uv.fs_stat('sum-after-greedy.mir'))
vim.cmd('close!')
has(told_by('MirlsMakeTest register-coalescer'), 'shows the same change')
has(text(), '-run-pass=register-coalescer')
vim.cmd('close!')
assert(vim.api.nvim_get_current_buf() == log)
vim.fn.cursor(fault.lnum + 1, 1)
has(told_by('MirlsMakeTest'), 'does not show the same change')
has(text(vim.fn.winbufnr(vim.fn.winnr('j'))), '+  renamable $r3d = BRCTG killed renamable $r3d')

-- Pasted text
vim.cmd.new()
vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.list_extend({ 'It fails on this:' }, listing))
vim.api.nvim_exec_autocmds('TextChanged', { buffer = 0 })
has(first_fault().message, '`LGHJ`')
