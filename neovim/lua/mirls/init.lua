-- What the commands do. Each takes a table, in which `buffer` is the current one unless it is given.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local buffer_of = server.buffer_of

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

--- The server sends the edit, and sums it up. With `changes`, all that has changed by meaning is listed.
function M.update_checks(options)
  options = options or {}
  server.ask(buffer_of(options), 'mirls.updateChecks', {}, function(result)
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

--- `keep` is `crash`, or else `rule`, `pass` or `test` with a `name`. A test may have `arguments`.
function M.reduce(options)
  options = options or {}
  require('mirls.reduce').start(buffer_of(options), options)
end

--- Lists the instructions that match `pattern`. `scope` is `file`, which is the default, or `workspace`.
function M.find(options)
  require('mirls.replace').find(buffer_of(options), options)
end

--- Likewise changes them to `template`.
function M.replace(options)
  require('mirls.replace').replace(buffer_of(options), options)
end

--- Opens the live ranges and the register pressure of the function at the cursor.
function M.live_ranges(options)
  require('mirls.pictures').show('mirls.liveRanges', buffer_of(options or {}))
end

--- Opens the frame of the function at the cursor.
function M.frame(options)
  require('mirls.pictures').show('mirls.frame', buffer_of(options or {}))
end

--- Ends the tools that the commands have started. A reduction opens what it has so far.
function M.stop()
  server.cancel_all()
end

return M
