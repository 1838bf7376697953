local M = {}

function M.check()
  vim.health.start('mirls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('mirls needs Neovim 0.11 or later')
  end

  local config = vim.lsp.config.mirls
  local program = config.cmd[1]
  if vim.fn.executable(program) == 0 then
    return vim.health.error(('`%s` was not found'):format(program), {
      'Install mirls as its README says, so that the command is on PATH,',
      "or name it: vim.lsp.config('mirls', { cmd = { '/path/to/mirls', 'server' } })",
    })
  end

  local command = vim.list_slice(config.cmd, 1, #config.cmd - 1)
  local result = vim.system(vim.list_extend(command, { '--version' }), { text = true }):wait(20000)
  if result.code == 0 then
    vim.health.ok(('%s, at %s'):format(vim.trim(result.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(('`%s` does not start'):format(program), { result.stderr })
  end

  if vim.filetype.match({ filename = 'test.mir' }) == 'mir' then
    vim.health.ok('.mir files get the file type `mir`')
  else
    vim.health.warn('.mir files do not get the file type `mir`, so the server will not attach')
  end

  local tools = vim.tbl_get(config, 'settings', 'mirls', 'toolsPath')
  if not tools then
    vim.health.info("`toolsPath` is not set; tests run with the checkout's build, or else the tools on PATH")
  elseif vim.fn.isdirectory(vim.fs.normalize(tools)) == 1 then
    vim.health.ok(('tests run with the tools in %s'):format(tools))
  else
    vim.health.warn(('`toolsPath` is %s, and there is no such folder here'):format(tools))
  end

  local llc = vim.tbl_get(config, 'settings', 'mirls', 'llcPath')
  if not llc then
    vim.health.info('`llcPath` is not set; only :MirlsCheckWithLlc needs it')
  elseif vim.fn.executable(vim.fs.normalize(llc)) == 1 then
    vim.health.ok(('llc is %s'):format(llc))
  else
    vim.health.warn(('`llcPath` is %s, and there is no such program'):format(llc))
  end
end

return M
