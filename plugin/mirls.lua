-- Plugin managers look only at the top of a repository. The plugin is in neovim/.
local script = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p')
local plugin = vim.fs.normalize(vim.fn.fnamemodify(script, ':h:h') .. '/neovim')

-- Where plugins go: after the user's own files, and before Neovim's and every after/ folder.
local folders = vim.opt.runtimepath:get()
if not vim.tbl_contains(folders, plugin) then
  table.insert(folders, math.max(vim.fn.index(folders, vim.env.VIMRUNTIME), 0) + 1, plugin)
  vim.opt.runtimepath = folders
end
dofile(plugin .. '/plugin/mirls.lua')
