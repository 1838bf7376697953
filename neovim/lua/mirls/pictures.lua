-- Pictures of the function at the cursor, as text in a window that follows the cursor and edits.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local PAUSE_MS = 100
local namespace = vim.api.nvim_create_namespace('mirls_pictures')
--- By the server's command.
local views = {}

local function draw(view, picture)
  local texts = {}
  for index, line in ipairs(picture.lines) do
    texts[index] = line.text
  end
  local text = table.concat(texts, '\n')
  if text ~= view.text then
    scratch.fill(view.buffer, text)
  end
  view.text, view.lines = text, picture.lines
  scratch.label(view.buffer, 'WinBar', picture.status)
  vim.api.nvim_buf_clear_namespace(view.buffer, namespace, 0, -1)
  if not picture.current then
    return
  end
  vim.api.nvim_buf_set_extmark(view.buffer, namespace, picture.current, 0, { line_hl_group = 'Visual' })
  for _, window in ipairs(vim.fn.win_findbuf(view.buffer)) do
    if window ~= vim.api.nvim_get_current_win() then
      vim.api.nvim_win_call(window, function()
        vim.fn.winrestview({ lnum = picture.current + 1 })
      end)
    end
  end
end

--- Outside a function, the last picture stays; if there is none, that of the first function comes.
local function update(view, position)
  local function take(picture)
    if not vim.api.nvim_buf_is_valid(view.buffer) then
      return
    elseif picture.lines then
      draw(view, picture)
    elseif not view.text and not position then
      update(view, vim.NIL)
    else
      scratch.label(view.buffer, 'WinBar', 'Put the cursor in a function. The file needs a known target, too.')
      vim.api.nvim_buf_clear_namespace(view.buffer, namespace, 0, -1)
    end
  end
  view.cancel()
  view.cancel = server.ask(view.source, view.command, { asText = true, position = position }, take, function(problem)
    scratch.label(view.buffer, 'DiagnosticWarn', problem)
  end)
end

local function follow(view)
  local group, events = vim.api.nvim_create_augroup('mirls_picture_' .. view.buffer, {}), 0
  local moves = { 'CursorMoved', 'CursorMovedI', 'TextChanged', 'TextChangedI', 'BufEnter', 'DiagnosticChanged' }
  vim.api.nvim_create_autocmd(moves, {
    group = group,
    callback = function(event)
      local is_followed = event.buf == view.source or event.buf == vim.api.nvim_get_current_buf()
      if not (is_followed and server.client_of(event.buf) and server.window_of(event.buf)) then
        return
      end
      view.source, events = event.buf, events + 1
      local this = events
      vim.defer_fn(function()
        if this == events and vim.api.nvim_buf_is_valid(view.buffer) and vim.api.nvim_buf_is_loaded(view.source) then
          update(view)
        end
      end, PAUSE_MS)
    end,
  })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = view.buffer,
    callback = function()
      view.cancel()
      views[view.command] = nil
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

local function go_to_source(view)
  local position = (view.lines[vim.fn.line('.')] or {}).position
  local window, client = server.window_of(view.source), server.client_of(view.source)
  if position and window and client then
    vim.api.nvim_set_current_win(window)
    local location = { uri = vim.uri_from_bufnr(view.source), range = { start = position, ['end'] = position } }
    vim.lsp.util.show_document(location, client.offset_encoding)
  end
end

local function open(command, source)
  local buffer, window = scratch.open('', 'mirpicture', { split = 'right', win = server.window_of(source) or 0 })
  local options = { wrap = false, number = false, relativenumber = false, list = false, signcolumn = 'no' }
  for name, value in pairs(options) do
    vim.wo[window][0][name] = value
  end
  local view = { command = command, buffer = buffer, lines = {}, cancel = function() end }
  for _, key in ipairs({ '<CR>', '<2-LeftMouse>' }) do
    vim.keymap.set('n', key, function()
      go_to_source(view)
    end, { buffer = buffer, desc = 'Go to this line' })
  end
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close the picture' })
  follow(view)
  return view
end

--- There is one window for each command. One that is in another tab moves to this one.
function M.show(command, source)
  if views[command] and not server.window_of(views[command].buffer) then
    vim.api.nvim_buf_delete(views[command].buffer, { force = true })
  end
  views[command] = views[command] or open(command, source)
  views[command].source = source
  update(views[command])
end

return M
