-- What the passes make of one function, as a diff that follows edits. Only `show` starts one.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local PAUSE_MS = 400
local view

local function is_open(shown)
  return shown == view and vim.api.nvim_buf_is_valid(shown.before) and vim.api.nvim_buf_is_valid(shown.after)
end

local function close()
  local ended = view
  view = nil
  if ended then
    ended.cancel()
    for _, buffer in ipairs({ ended.before, ended.after }) do
      pcall(vim.api.nvim_buf_delete, buffer, { force = true })
    end
  end
end

--- If llc has failed, the last output stays, beside the input that it was made of.
local function draw(output)
  if output.after or not view.output.after then
    view.output = output
    scratch.fill(view.before, output.before or '')
    scratch.fill(view.after, output.after or output.before or '')
  end
  scratch.label(view.before, 'WinBar', 'Input of ' .. view.output['function'])
  if output.problem then
    scratch.label(view.after, 'DiagnosticWarn', (view.output.after and 'Out of date: ' or 'No output: ') .. output.problem)
  else
    scratch.label(view.after, 'WinBar', 'Output of llc ' .. output.title)
  end
  for _, window in ipairs(vim.fn.win_findbuf(view.after)) do
    vim.api.nvim_win_call(window, vim.cmd.diffupdate)
  end
end

local function update(shown)
  local last = shown.output
  local request = { ['function'] = last['function'], runLine = last.runLine, following = last.following, quiet = true }
  local function take(output)
    if is_open(shown) then
      draw(output)
    end
  end
  shown.cancel()
  shown.cancel = server.ask(shown.source, 'mirls.showOutput', request, take, function(problem)
    take({ ['function'] = last['function'], runLine = last.runLine, following = last.following, problem = problem })
  end)
end

local function follow(shown)
  local edits = 0
  local function on_edit()
    edits = edits + 1
    local this = edits
    vim.defer_fn(function()
      if this == edits and is_open(shown) and vim.api.nvim_buf_is_loaded(shown.source) then
        update(shown)
      end
    end, PAUSE_MS)
    return shown ~= view
  end
  local function on_end()
    vim.schedule(function()
      if shown == view then
        close()
      end
    end)
  end
  vim.api.nvim_buf_attach(shown.source, false, { on_lines = on_edit, on_reload = on_edit, on_detach = on_end })
  for _, buffer in ipairs({ shown.before, shown.after }) do
    vim.api.nvim_create_autocmd('BufWipeout', { buffer = buffer, callback = on_end })
  end
  return on_edit
end

local function open(source, output)
  close()
  local beside = math.max(vim.fn.bufwinid(source), 0)
  local before, upper = scratch.open('', 'mir', { split = 'right', win = beside })
  local is_vertical = vim.o.diffopt:find('vertical')
  local after, lower = scratch.open('', 'mir', { split = is_vertical and 'right' or 'below', win = upper })
  for _, window in ipairs({ upper, lower }) do
    vim.api.nvim_win_call(window, vim.cmd.diffthis)
  end
  view = { source = source, before = before, after = after, output = output, cancel = function() end }
  draw(output)
  return follow(view)
end

--- The one at the cursor, or the only one, needs no question. They count from 1.
local function choose_run_line(buffer, position, on_choice)
  server.ask(buffer, 'mirls.listRunLines', {}, function(lines)
    for index, each in ipairs(lines) do
      if position and each.range.start.line <= position.line and position.line <= each.range['end'].line then
        return on_choice(index)
      end
    end
    if #lines < 2 then
      return on_choice(1)
    end
    local function title(each)
      return each.title
    end
    vim.ui.select(lines, { prompt = 'Which RUN line?', format_item = title }, function(_, index)
      if index then
        on_choice(index)
      end
    end)
  end)
end

function M.show(buffer, position, run_line)
  if not run_line then
    return choose_run_line(buffer, position, function(index)
      M.show(buffer, position, index)
    end)
  end
  local tick = vim.b[buffer].changedtick
  server.ask(buffer, 'mirls.showOutput', { position = position, runLine = run_line - 1, quiet = true }, function(output)
    if vim.api.nvim_buf_is_loaded(buffer) then
      local on_edit = open(buffer, output)
      if vim.b[buffer].changedtick ~= tick then
        on_edit()
      end
    end
  end)
end

return M
