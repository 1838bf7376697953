-- Run with the repository, the Python that has mirls, and a file to edit.
local repository, python, file = unpack(arg)

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, word)
  vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0 })
end

vim.opt.runtimepath:prepend(repository)
vim.cmd.runtime('plugin/mirls.lua')
vim.lsp.config('mirls', { cmd = { python, '-m', 'mirls', 'server' } })
vim.cmd.edit(file)
assert(vim.bo.filetype == 'mir' and vim.b.current_syntax == 'mir')
assert(vim.bo.commentstring == '# %s')

local errors = function()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end
wait_for('an error', function()
  return #errors() > 0
end)
assert(#errors() == 1, 'pushed and pulled, it would show twice')

-- Neovim has no reason of its own to ask again when the settings change.
local function save_settings(settings, count)
  local path = vim.fs.joinpath(vim.fs.dirname(file), 'mirls.toml')
  local buffer = vim.fn.bufadd(path)
  vim.fn.bufload(buffer)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, settings)
  vim.api.nvim_buf_call(buffer, vim.cmd.write)
  wait_for(count .. ' errors under new settings', function()
    return #errors() == count
  end)
  return buffer
end
local settings = save_settings({ '[rules]', 'unknown-opcode = "off"', 'nonsense' }, 0)
assert(vim.diagnostic.get(settings)[1].lnum == 2)
save_settings({}, 1)
assert(#vim.diagnostic.get(settings) == 0)

local error = errors()[1]
assert(vim.api.nvim_buf_get_text(0, error.lnum, error.col, error.end_lnum, error.end_col, {})[1] == 'LGHJ')
vim.api.nvim_buf_set_text(0, error.lnum, error.col, error.end_lnum, error.end_col, { 'LGHI' })
wait_for('the error to go', function()
  return #errors() == 0
end)

go_to('STG')
assert(vim.bo.commentstring == '; %s')
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local hover = client:request_sync('textDocument/hover', vim.lsp.util.make_position_params(0, client.offset_encoding), 60000)
assert(hover.result.contents.value:find('may store'), hover.result.contents.value)

vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title:find('Fold to MVC')
  end,
})
wait_for('the fold', function()
  return text():find('MVC %stack.0, 0, 8, $r2d, 16', 1, true)
end)
assert(not text():find('STG'))

go_to('Return')
vim.fn.append(vim.fn.line('.') - 1, '    %7:gr64bit = LGHI 0')
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.kind == 'source.renumber-registers' and action.edit == nil
  end,
})
wait_for('an action that is resolved', function()
  return text():find('%0:gr64bit = LGHI 0', 1, true)
end)

local notice
vim.notify = function(message)
  notice = message
end
vim.cmd.MirlsCheckWithLlc()
wait_for('advice on llcPath', function()
  return notice and notice:find('llcPath')
end)

vim.cmd.checkhealth('mirls')
wait_for('the health check', function()
  return text():find('OK mirls %d') and text():find('llcPath')
end)
assert(not text():find('ERROR'), text())
client:stop()
