-- What the commands do. Each takes a table, in which `buffer` is the current one unless it is given.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local function buffer_of(options)
  return options.buffer and options.buffer ~= 0 and options.buffer or vim.api.nvim_get_current_buf()
end

--- Runs the llc of the `mirls.llcPath` setting. The server shows the verdict.
function M.check_with_llc(options)
  server.ask(buffer_of(options or {}), 'mirls.checkWithLlc', {}, function() end)
end

--- The server shows the verdict, and marks the failures. With `log`, what the commands wrote is shown too.
function M.run_test(options)
  options = options or {}
  server.ask(buffer_of(options), 'mirls.runTest', {}, function(result)
    if options.log then
      scratch.open(result.output, '')
    end
  end)
end

--- `run_line` counts those that call llc, from 1. `position` picks the function, in place of the cursor.
function M.show_output(options)
  options = options or {}
  local buffer = buffer_of(options)
  require('mirls.output').show(buffer, options.position or server.cursor_in(buffer), options.run_line)
end

local function as_one_change(buffer, change)
  local function end_undo_step()
    vim.api.nvim_buf_call(buffer, function()
      vim.bo.undolevels = vim.bo.undolevels
    end)
  end
  end_undo_step()
  change()
  end_undo_step()
end

--- With `changes`, all that has changed by meaning is listed.
function M.update_checks(options)
  options = options or {}
  local buffer = buffer_of(options)
  local tick = vim.b[buffer].changedtick
  -- Neovim would apply the server's edit even to text that it has not yet told the server of.
  server.ask(buffer, 'mirls.updateChecks', { apply = false }, function(result, client)
    if not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      return server.complain('the file changed while its checks were being updated, so it is left as it is')
    end
    if result.edit then
      as_one_change(buffer, function()
        vim.lsp.util.apply_workspace_edit(result.edit, client.offset_encoding)
      end)
    end
    vim.notify(result.summary)
    if options.changes and result.changes ~= '' then
      scratch.open(result.changes, 'diff')
    end
  end)
end

--- Lists how the buffer differs by meaning from `file`, or else from what is saved.
function M.diff(options)
  options = options or {}
  local buffer = buffer_of(options)
  local path = vim.fs.normalize(options.file or vim.api.nvim_buf_get_name(buffer))
  if vim.fn.filereadable(path) == 0 then
    return server.complain(('"%s" cannot be read'):format(path))
  end
  server.ask(buffer, 'mirls.diff', { oldText = table.concat(vim.fn.readfile(path, 'b'), '\n') }, function(result)
    if result.text == '' then
      return vim.notify('They mean the same.')
    end
    scratch.open(result.text, 'diff')
  end)
end

--- Ends the tools that the commands have started.
function M.stop()
  server.cancel_all()
end

return M
