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

vim.api.nvim_buf_create_user_command(0, 'MirlsCheckWithLlc', function()
  require('mirls').check_with_llc()
end, { desc = "Run your llc on the buffer, and show its verdict" })

vim.b.undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth<'
  .. ' | delcommand -buffer MirlsCheckWithLlc | execute "autocmd! mirls_comments * <buffer>"'
