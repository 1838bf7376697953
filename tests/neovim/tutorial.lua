-- Run in the tutorial's folder, with the repository and the Python that has mirls.
local repository, python = unpack(arg)

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.lsp.config('mirls', { cmd = { python, '-m', 'mirls', 'server' } })
local messages = {}
vim.lsp.handlers['window/showMessage'] = function(_, params)
  table.insert(messages, params.message)
end
vim.cmd.edit('try.mir')
local buffer = vim.api.nvim_get_current_buf()

local function wait_for_findings(count)
  wait_for(count .. ' findings', function()
    return #vim.diagnostic.get(buffer, { severity = { min = vim.diagnostic.severity.WARN } }) == count
  end)
end

wait_for_findings(4)
assert(vim.fn.search('ADDI $r0') > 0)
local client = vim.lsp.get_clients({ bufnr = buffer })[1]
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local function hover()
  return client:request_sync('textDocument/hover', place, 60000, buffer).result.contents.value
end
assert(hover():find('Adds a small constant.', 1, true) and hover():find('-128 to 127', 1, true), hover())

vim.cmd.split('toy.target.toml')
vim.cmd('silent %s/left:gpr, value:simm8/left:gpr, value:simm12/ | silent write')
wait_for_findings(3)
assert(hover():find('-2048 to 2047', 1, true), hover())

vim.cmd('silent %s/^loads/lodes/ | silent write')
wait_for('the mistake', function()
  return #messages > 0
end)
vim.cmd('silent write')
assert(hover():find('-2048 to 2047', 1, true), 'the last good description must stay')
wait_for_findings(3)
assert(#messages == 1 and messages[1]:find('toy.target.toml: opcodes.LW.lodes: there is no key', 1, true), vim.inspect(messages))
client:stop()
