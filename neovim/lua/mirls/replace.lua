-- Finds and replaces instructions by their structure. Matches and new errors go to the quickfix list.
local server = require('mirls.server')

local M = {}

local function list(title, places, client)
  local items = {}
  for _, place in ipairs(places) do
    local item = vim.lsp.util.locations_to_items({ place }, client.offset_encoding)[1]
    table.insert(items, vim.tbl_extend('force', item, { text = place.text }))
  end
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd('botright cwindow')
end

--- The server has seen an attached buffer at some version, and any other file as it is on the disk.
local function first_changed(changes)
  for _, change in ipairs(changes) do
    local buffer, seen = vim.uri_to_bufnr(change.textDocument.uri), change.textDocument.version
    local is_known = type(seen) == 'number'
    if is_known and vim.lsp.util.buf_versions[buffer] ~= seen or not is_known and vim.bo[buffer].modified then
      return vim.fn.bufname(buffer)
    end
  end
end

function M.find(buffer, options)
  local client = server.client_of(buffer)
  server.ask(buffer, 'mirls.find', { pattern = options.pattern, scope = options.scope }, function(result)
    list(options.pattern, result.matches, client)
    vim.notify(('%d found'):format(#result.matches))
  end)
end

function M.replace(buffer, options)
  if not options.template then
    return server.complain('Give the pattern, then =>, then the template')
  end
  local client = server.client_of(buffer)
  local request = { pattern = options.pattern, template = options.template, scope = options.scope, quiet = true }
  server.ask(buffer, 'mirls.replace', request, function(result)
    local changed = first_changed(result.changes)
    if changed then
      return server.complain(('Nothing is replaced, since %s has changed; save it first'):format(changed))
    end
    for _, change in ipairs(result.changes) do
      vim.lsp.util.apply_text_edits(change.edits, vim.uri_to_bufnr(change.textDocument.uri), client.offset_encoding)
    end
    if #result.errors > 0 then
      list('New errors', result.errors, client)
    end
    vim.notify(table.concat({ result.summary, unpack(result.notes) }, '\n'))
  end)
end

return M
