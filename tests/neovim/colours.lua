-- Run with the repository and a file. Prints each line as its stretches of one syntax group.
local repository, file = unpack(arg)
vim.g.mirls_enable = false
vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.cmd.edit(file)

local lines = {}
for number, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
  local stretches = {}
  for column = 1, #line do
    local group, last = vim.fn.synIDattr(vim.fn.synID(number, column, 1), 'name'), stretches[#stretches]
    if last and last[2] == group then
      last[1] = last[1] .. line:sub(column, column)
    else
      table.insert(stretches, { line:sub(column, column), group })
    end
  end
  table.insert(lines, stretches)
end
io.write(vim.json.encode(lines))
