-- Pictures of the function at the cursor, as text in a window that follows the cursor and edits.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local PAUSE_MS = 100
local namespace = vim.api.nvim_create_namespace('mirls_pictures')
--- By the server's command.
local views = {}

local function is_shown(view, window)
  return window and vim.api.nvim_win_is_valid(window) and vim.api.nvim_win_get_buf(window) == view.buffer
end

--- In a picture that scrolls, the charts and the columns' names stay in a window above. Once closed, that stays closed.
local function pin_heading(view, count)
  local height = is_shown(view, view.window) and vim.api.nvim_win_get_height(view.window) or 0
  if not view.pinned and #view.lines > height and height > 2 * count then
    view.pinned = vim.api.nvim_open_win(view.buffer, false, { split = 'above', win = view.window })
  end
  if is_shown(view, view.pinned) and is_shown(view, view.window) then
    vim.wo[view.pinned][0].winbar = ''
    vim.api.nvim_win_set_height(view.pinned, count)
    vim.api.nvim_win_call(view.pinned, function()
      vim.fn.winrestview({ topline = 1, lnum = math.min(vim.fn.line('.'), count) })
    end)
  end
end

local function scroll_to(window, line)
  vim.api.nvim_win_call(window, function()
    local is_in_sight = vim.fn.line('w0') <= line and line <= vim.fn.line('w$')
    local middle = math.max(1, line - math.floor(vim.fn.winheight(0) / 2))
    vim.fn.winrestview({ lnum = line, topline = not is_in_sight and middle or nil })
  end)
end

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
  if picture.heading then
    pin_heading(view, picture.heading)
  end
  if picture.current then
    vim.api.nvim_buf_set_extmark(view.buffer, namespace, picture.current, 0, { line_hl_group = 'Visual' })
    if is_shown(view, view.window) and view.window ~= vim.api.nvim_get_current_win() then
      scroll_to(view.window, picture.current + 1)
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
  vim.api.nvim_create_autocmd('WinScrolled', {
    group = group,
    callback = function()
      if is_shown(view, view.pinned) and is_shown(view, view.window) then
        local left = vim.api.nvim_win_call(view.window, vim.fn.winsaveview).leftcol
        vim.api.nvim_win_call(view.pinned, function()
          vim.fn.winrestview({ leftcol = left, col = left })
        end)
      end
    end,
  })
  -- The heading goes with the picture.
  vim.api.nvim_create_autocmd('WinClosed', {
    group = group,
    pattern = tostring(view.window),
    callback = vim.schedule_wrap(function()
      pcall(vim.api.nvim_buf_delete, view.buffer, { force = true })
    end),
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
  local options = { wrap = false, number = false, relativenumber = false, list = false, signcolumn = 'no', virtualedit = 'all' }
  for name, value in pairs(options) do
    vim.wo[window][0][name] = value
  end
  local view = { command = command, buffer = buffer, window = window, lines = {}, cancel = function() end }
  for _, key in ipairs({ '<CR>', '<2-LeftMouse>' }) do
    vim.keymap.set('n', key, function()
      go_to_source(view)
    end, { buffer = buffer, desc = 'Go to this line' })
  end
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = buffer, desc = 'Close the picture' })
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
