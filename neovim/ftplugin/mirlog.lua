require('mirls.recognition').name_if_unnamed(vim.api.nvim_get_current_buf())

local group = vim.api.nvim_create_augroup('mirls_folds', { clear = false })
vim.api.nvim_clear_autocmds({ group = group, buffer = 0 })
vim.api.nvim_create_autocmd({ 'LspAttach', 'BufWinEnter', 'TextChanged', 'InsertLeave' }, {
  group = group,
  buffer = 0,
  callback = function(event)
    require('mirls.folds').renew(event.buf)
  end,
})

vim.b.undo_ftplugin = 'unlet! b:mirls_folded_lines | execute "autocmd! mirls_folds * <buffer>"'

require('mirls.commands').define_pictures()
local command = require('mirls.commands').of('mirls.log')

local function of_a_pass(desc, bang)
  local function complete(start)
    return require('mirls.log').complete(start)
  end
  return { desc = desc, nargs = '?', bang = bang, complete = complete }
end

command('MirlsPasses', { desc = 'List the passes that changed something; with !, all', bang = true }, function(log, given)
  log.passes({ all = given.bang })
end)
command('MirlsFind', { desc = 'List the passes that introduce a text', nargs = 1 }, function(log, given)
  log.find({ text = given.args })
end)
command('MirlsFollow', { desc = 'Follow a register through the passes', nargs = '?' }, function(log, given)
  log.follow({ register = given.fargs[1] })
end)
command('MirlsDiff', of_a_pass('Show what a pass did; with !, by meaning', true), function(log, given)
  log.diff({ pass = given.fargs[1], by_meaning = given.bang })
end)
command('MirlsShow', of_a_pass('Open the function after a pass as MIR'), function(log, given)
  log.show({ pass = given.fargs[1] })
end)
command('MirlsMakeTest', of_a_pass('Make a test of a pass, and run it'), function(log, given)
  log.make_test({ pass = given.fargs[1] })
end)
command('MirlsStop', { desc = 'Stop the tools that are running' }, function()
  require('mirls').stop()
end)
