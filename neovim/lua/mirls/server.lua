-- The one way to send the server a command, and to take its edits.
local M = {}

--- Holds the function that cancels each request under way.
local pending = {}

function M.complain(message)
  vim.notify(message, vim.log.levels.ERROR)
end

function M.client_of(buffer)
  return vim.lsp.get_clients({ bufnr = buffer, name = 'mirls' })[1]
end

function M.buffer_of(options)
  return options.buffer and options.buffer ~= 0 and options.buffer or vim.api.nvim_get_current_buf()
end

--- The current one if it shows the buffer, or else any other that does.
function M.window_of(buffer)
  local current = vim.api.nvim_get_current_win()
  local window = vim.api.nvim_win_get_buf(current) == buffer and current or vim.fn.bufwinid(buffer)
  return window > 0 and window or nil
end

--- The cursor as the server counts it, if the buffer is in a window.
function M.cursor_in(buffer)
  local client, window = M.client_of(buffer), M.window_of(buffer)
  if client and window then
    return vim.lsp.util.make_position_params(window, client.offset_encoding).position
  end
end

--- Calls `on_result`, or `on_problem` with a message, unless the function that it returns is called first.
--- A command with a `workDoneToken` is only told to finish early, and still has a result.
function M.ask(buffer, command, more, on_result, on_problem)
  on_problem = on_problem or M.complain
  local client = M.client_of(buffer)
  if not client then
    on_problem('mirls is not attached to this buffer; see :checkhealth mirls')
    return function() end
  end
  local argument = vim.tbl_extend('force', { uri = vim.uri_from_bufnr(buffer), position = M.cursor_in(buffer) }, more)
  local id
  local function cancel()
    if more.workDoneToken then
      client:notify('window/workDoneProgress/cancel', { token = more.workDoneToken })
    elseif pending[cancel] then
      pending[cancel] = nil
      client:cancel_request(id)
    end
  end
  local function on_reply(problem, result)
    if not pending[cancel] then
      return
    end
    pending[cancel] = nil
    if problem then
      return on_problem(problem.message)
    end
    -- Some versions of Neovim give null as a value of its own.
    result = type(result) == 'table' and result or {}
    for key, value in pairs(result) do
      if value == vim.NIL then
        result[key] = nil
      end
    end
    on_result(result)
  end
  local request = { command = command, arguments = { argument } }
  pending[cancel], id = client:request('workspace/executeCommand', request, on_reply, buffer)
  return cancel
end

local function end_undo_step(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.bo.undolevels = vim.bo.undolevels
  end)
end

--- Makes an edit one step to undo. Neovim's own handler would also apply it to text that has changed since.
function M.apply_edit(_, params, context)
  local document = params.edit.documentChanges[1].textDocument
  local buffer = vim.uri_to_bufnr(document.uri)
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.lsp.util.buf_versions[buffer] ~= document.version then
    return { applied = false, failureReason = 'the file changed while they were being written' }
  end
  end_undo_step(buffer)
  vim.lsp.util.apply_workspace_edit(params.edit, vim.lsp.get_client_by_id(context.client_id).offset_encoding)
  end_undo_step(buffer)
  return { applied = true }
end

function M.cancel_all()
  for cancel in pairs(pending) do
    cancel()
  end
end

return M
