-- What the commands of a pass log do. Each takes a table, in which `buffer` is the current one unless it is given.
-- `pass` is as for `mirls passes`; without it, the dump at the cursor is meant.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local function ask(options, command, more, on_result)
  local buffer = server.buffer_of(options or {})
  server.ask(buffer, command, vim.tbl_extend('force', { pass = (options or {}).pass }, more), function(result)
    on_result(result, buffer)
  end)
end

local function title_of(pass)
  local words = pass.message and pass.message ~= '' and pass.message or pass.change
  return vim.trim(('%s: %s  %s'):format(pass['function'], pass.label, words))
end

--- Fills the location list with the passes, and under each its faults or the lines that were found.
local function list(buffer, title, passes)
  local items = {}
  for _, pass in ipairs(passes) do
    table.insert(items, { bufnr = buffer, lnum = pass.range.start.line + 1, text = title_of(pass) })
    for _, line in ipairs(pass.faults or pass.lines) do
      local kind = line.severity and line.severity:sub(1, 1):upper()
      table.insert(items, { bufnr = buffer, lnum = line.line, text = '· ' .. line.text, type = kind })
    end
  end
  local window = server.window_of(buffer)
  if window then
    vim.fn.setloclist(window, {}, ' ', { title = title, items = items })
    vim.api.nvim_win_call(window, vim.cmd.lwindow)
  end
end

local function list_answer(result, buffer)
  if #result.passes == 0 then
    return vim.notify(result.summary)
  end
  list(buffer, result.summary, result.passes)
end

--- Lists the passes that changed something, or with `all` every one.
function M.passes(options)
  ask(options, 'mirls.listPasses', {}, function(result, buffer)
    local function is_shown(pass)
      return pass.changed or (options or {}).all
    end
    list(buffer, 'Passes', vim.tbl_filter(is_shown, result.passes))
    vim.notify(result.summary or 'The log is still being checked.')
  end)
end

--- Lists the passes that introduce `text`.
function M.find(options)
  ask(options, 'mirls.findInPasses', { text = options.text }, list_answer)
end

--- Tells what becomes of `register`, or of the one at the cursor.
function M.follow(options)
  ask(options, 'mirls.followRegister', { register = (options or {}).register }, list_answer)
end

--- Shows the dump beside the one before it, in a tab of their own. With `by_meaning`, it lists the changes.
function M.diff(options)
  ask(options, 'mirls.diffPass', {}, function(result)
    if (options or {}).by_meaning then
      if result.changes == '' then
        return vim.notify(('It means the same %s.'):format(result.after.label))
      end
      return scratch.open(result.changes, 'diff')
    end
    vim.cmd('tab split')
    local first = vim.api.nvim_get_current_win()
    for _, side in ipairs({ result.before, result.after }) do
      local buffer, window = scratch.open(side.text, 'mirlog', { split = 'right', win = -1 })
      scratch.label(buffer, 'WinBar', result['function'] .. ' ' .. side.label)
      vim.api.nvim_win_call(window, vim.cmd.diffthis)
    end
    vim.api.nvim_win_close(first, false)
  end)
end

--- The buffer is not saved.
local function open_mir(made)
  vim.cmd.split(scratch.unused_name(made.name:gsub('%.mir$', '')))
  scratch.set_text(0, made.text)
end

--- Opens the dump as a `.mir` file.
function M.show(options)
  ask(options, 'mirls.showPass', {}, open_mir)
end

--- Opens a test of the pass, and says whether llc then makes the change that the log shows.
function M.make_test(options)
  ask(options, 'mirls.makeTest', {}, function(made)
    open_mir(made)
    if made.differences ~= '' then
      scratch.open(made.differences, 'diff')
    end
    vim.notify(made.summary, made.verdict == 'same' and vim.log.levels.INFO or vim.log.levels.WARN)
  end)
end

--- Completes the name of a pass.
function M.complete(start)
  local client, names = server.client_of(0), {}
  local request = { command = 'mirls.listPasses', arguments = { vim.uri_from_bufnr(0) } }
  local reply = client and client:request_sync('workspace/executeCommand', request, 2000)
  for _, pass in ipairs(reply and reply.result and reply.result.passes or {}) do
    if type(pass.made_by) == 'string' and vim.startswith(pass.made_by, start) then
      names[pass.made_by] = true
    end
  end
  return vim.fn.sort(vim.tbl_keys(names))
end

return M
