-- Reduces a buffer, shows the progress, and opens the result as a new buffer.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local GOALS = { 'crash', 'pass', 'rule', 'test' }
local count = 0

local function show_progress(token)
  return vim.api.nvim_create_autocmd('LspProgress', {
    callback = function(event)
      local params = event.data.params
      if params.token == token and params.value.message and vim.fn.mode() == 'n' then
        -- A longer message would wait for Enter.
        vim.api.nvim_echo({ { ('Reducing: ' .. params.value.message):sub(1, vim.v.echospace) } }, false, {})
      end
    end,
  })
end

--- Under the name that `mirls reduce` would give its output.
local function open(text, path, beside)
  local buffer = vim.api.nvim_create_buf(true, false)
  vim.api.nvim_buf_set_name(buffer, scratch.unused_name(path:gsub('%.mir$', '') .. '.reduced'))
  scratch.set_text(buffer, text)
  vim.api.nvim_open_win(buffer, false, { split = 'right', win = math.max(vim.fn.bufwinid(beside), 0) })
  vim.bo[buffer].filetype = 'mir'
end

function M.start(buffer, options)
  local keep, name = options.keep or 'crash', options.name
  if not vim.list_contains(GOALS, keep) or (keep == 'crash') ~= (name == nil) then
    return server.complain('Say what to keep: crash, pass NAME, rule NAME, or test PROGRAM')
  end
  if keep == 'test' and vim.fn.filereadable(vim.fs.normalize(name)) == 1 then
    name = vim.fs.abspath(name)
  end
  local path = vim.api.nvim_buf_get_name(buffer)
  count = count + 1
  local token = 'mirls-reduce-' .. count
  local listener = show_progress(token)
  local request = { keep = keep, name = name, arguments = options.arguments, workDoneToken = token, quiet = true }
  server.ask(buffer, 'mirls.reduce', request, function(result)
    vim.api.nvim_del_autocmd(listener)
    if result.text then
      open(result.text, path, buffer)
    end
    vim.notify(table.concat({ result.summary, unpack(result.notes) }, '\n'))
  end, function(problem)
    vim.api.nvim_del_autocmd(listener)
    server.complain(problem)
  end)
end

--- For the command line: a goal, then a rule with a finding in the buffer, or a file.
function M.complete(word, line)
  local keep = line:match('MirlsReduce%s+(%S+)%s')
  if keep == 'test' then
    return vim.fn.getcompletion(word, 'file')
  end
  local names = {}
  for _, name in ipairs(keep and {} or GOALS) do
    names[name] = true
  end
  for _, found in ipairs(keep == 'rule' and vim.diagnostic.get(0) or {}) do
    if found.source == 'mirls' then
      names[found.code] = true
    end
  end
  return vim.fn.sort(vim.tbl_filter(function(name)
    return vim.startswith(name, word)
  end, vim.tbl_keys(names)))
end

return M
