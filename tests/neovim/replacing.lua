-- Run with the repository, the Python that has mirls, and a folder with a.mir and b.ll.
local repository, python, folder = unpack(arg)

local hear = dofile(repository .. '/tests/neovim/hearing.lua')

local function has(name, words)
  local lines = vim.api.nvim_buf_get_lines(vim.fn.bufnr(folder .. '/' .. name), 0, -1, true)
  return table.concat(lines, '\n'):find(words, 1, true)
end

vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.lsp.config('mirls', { cmd = { python, '-m', 'mirls', 'server' }, root_dir = folder })
vim.cmd.edit(folder .. '/a.mir')
local window = vim.api.nvim_get_current_win()
assert(vim.wait(60000, function()
  return #vim.diagnostic.get(0) > 0
end, 20))

vim.cmd('MirlsFind! {d} = LG {...}')
hear('2 found')
assert(vim.fn.getqflist()[2].text == '; CHECK: $r1d = LG $r2d, 8, $noreg')
vim.api.nvim_set_current_win(window)

vim.cmd('MirlsReplace! {d} = LG {all...} => {d} = LRVG {all...}')
hear('Changed 1 instruction and 1 FileCheck line in 2 files.')
assert(has('a.mir', '$r1d = LRVG $r2d, 16') and has('b.ll', '$r1d = LRVG $r2d, 8'))

vim.cmd('MirlsReplace! {d} = LG {all...} => {d} = LGF {all...}')
hear('since')
vim.cmd('MirlsReplace {d} = LRVG {all...} => {d} = LRVG {all...}, 1')
hear('1 new error')
assert(vim.fn.getqflist()[1].text:find('LRVG'))
