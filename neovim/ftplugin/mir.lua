-- A body takes `;` comments and the YAML around it takes `#`, so the sign follows the cursor.
local function choose_comment_sign()
  local line = vim.fn.getline(vim.fn.search([[^\S]], 'bcnW'))
  local is_in_block = line:match('^body:') or line:match('^%-%-%-%s*|')
  local is_under_it = not vim.fn.getline('.'):match('^%S')
  vim.bo.commentstring = is_in_block and is_under_it and '; %s' or '# %s'
end

vim.bo.comments = ':;,:#'
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
choose_comment_sign()

local group = vim.api.nvim_create_augroup('mirls_comments', { clear = false })
vim.api.nvim_clear_autocmds({ group = group, buffer = 0 })
vim.api.nvim_create_autocmd('CursorMoved', { group = group, buffer = 0, callback = choose_comment_sign })

vim.b.undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth<'
  .. ' | execute "autocmd! mirls_comments * <buffer>"'

require('mirls.commands').define_pictures()
local command = require('mirls.commands').of('mirls')

command('MirlsCheckWithLlc', { desc = 'Run your llc on the buffer, and show its verdict' }, function(mirls)
  mirls.check_with_llc()
end)
command('MirlsRunTest', { desc = 'Run the RUN lines; with !, show their log', bang = true }, function(mirls, given)
  mirls.run_test({ log = given.bang })
end)
command('MirlsShowOutput', { desc = 'Show what the pass makes of this function', count = 0 }, function(mirls, given)
  mirls.show_output({ run_line = given.count > 0 and given.count or nil })
end)
command('MirlsUpdateChecks', { desc = 'Write the checks anew; with !, list changes', bang = true }, function(mirls, given)
  mirls.update_checks({ changes = given.bang })
end)
command('MirlsDiff', { desc = 'Compare with a file by meaning', nargs = '?', complete = 'file' }, function(mirls, given)
  mirls.diff({ file = given.fargs[1] })
end)
local function complete_goal(...)
  return require('mirls.reduce').complete(...)
end
command('MirlsReduce', { desc = 'Shrink a copy of the buffer', nargs = '*', complete = complete_goal }, function(mirls, given)
  mirls.reduce({ keep = given.fargs[1], name = given.fargs[2], arguments = { unpack(given.fargs, 3) } })
end)
command('MirlsFind', { desc = 'List instructions; with !, in the workspace', nargs = 1, bang = true }, function(mirls, given)
  mirls.find({ pattern = given.args, scope = given.bang and 'workspace' or 'file' })
end)
command('MirlsReplace', { desc = 'PATTERN => TEMPLATE; with !, in the workspace', nargs = 1, bang = true }, function(mirls, given)
  local pattern, template = given.args:match('^(.-)=>(.*)$')
  mirls.replace({ pattern = pattern, template = template, scope = given.bang and 'workspace' or 'file' })
end)
command('MirlsStop', { desc = 'Stop the tools that are running' }, function(mirls)
  mirls.stop()
end)
