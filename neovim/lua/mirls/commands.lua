-- How a file type's plugin defines its commands.
local M = {}

--- Gives a function that defines one in the current buffer. `run` is handed the module, which loads only then.
function M.of(module)
  return function(name, options, run)
    vim.api.nvim_buf_create_user_command(0, name, function(given)
      run(require(module), given)
    end, options)
    vim.b.undo_ftplugin = vim.b.undo_ftplugin .. ' | delcommand -buffer ' .. name
  end
end

--- Those that a MIR file and a pass log have in common.
function M.define_pictures()
  local command = M.of('mirls')
  command('MirlsLiveRanges', { desc = 'Show live ranges and register pressure' }, function(mirls)
    mirls.live_ranges()
  end)
  command('MirlsFrame', { desc = 'Show the frame' }, function(mirls)
    mirls.frame()
  end)
end

return M
