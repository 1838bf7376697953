-- Run with the repository, the Python that has mirls, and a copy of the small checkout.
local repository, python, checkout = unpack(arg)

local hear = dofile(repository .. '/tests/neovim/hearing.lua')
vim.api.nvim_echo = function(chunks)
  vim.notify(chunks[1][1])
end

--- Of the buffer with that name, which must be in a window and not on the disk.
local function result(name)
  local path = checkout .. '/llvm/test/' .. name
  local buffer = vim.fn.bufnr(path)
  assert(vim.fn.bufwinid(buffer) > 0 and vim.bo[buffer].modified and not vim.uv.fs_stat(path))
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.lsp.config('mirls', {
  cmd = { python, '-m', 'mirls', 'server' },
  settings = { mirls = { toolsPath = checkout .. '/tools' } },
})
vim.cmd.edit(checkout .. '/llvm/test/dead.mir')
vim.fn.setline(13, '    $r2d = LGHJ 1')
assert(vim.wait(60000, function()
  return vim.deep_equal(vim.fn.getcompletion('MirlsReduce rule unk', 'cmdline'), { 'unknown-opcode' })
end, 20))
assert(vim.deep_equal(vim.fn.getcompletion('MirlsReduce ', 'cmdline'), { 'crash', 'pass', 'rule', 'test' }))

vim.cmd('MirlsReduce rule')
hear('Say what to keep')
vim.cmd('MirlsReduce rule unknown-opcode')
hear('it keeps the finding of unknown-opcode')
assert(result('dead.reduced.mir'):find('bb.0:\n    $r2d = LGHJ 1\n...', 1, true))

vim.fn.setline(13, '    $r2d = LGHI 1')
vim.cmd('MirlsReduce')
hear('does not crash')
vim.fn.cursor(12, 1)
vim.cmd('MirlsReduce pass dead-mi-elimination')
hear('dead-mi-elimination removes it')
assert(result('dead.reduced-2.mir'):find('bb.0:\n    %0:gr64bit = LGHI 7 ; é𝄞 ; dead-mi-elimination', 1, true))

-- This test hangs once a candidate has lost its instructions.
vim.cmd.cd(checkout)
vim.fn.writefile({ '#!/bin/sh', 'grep -q "$1" "$2" || exec sleep 600' }, 'test.sh')
vim.fn.setfperm('test.sh', 'rwxr-xr-x')
vim.cmd('MirlsReduce test test.sh LGHI')
hear('runs; trying instructions')
vim.cmd.MirlsStop()
hear('interrupted; from')
assert(not result('dead.reduced-3.mir'):find('CHECK', 1, true))
for _, each in ipairs(vim.lsp.get_clients()) do
  each:stop()
end
