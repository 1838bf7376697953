-- Takes over notices. The function that it gives waits for one with these words, and then forgets them all.
local said = ''
vim.notify = function(message)
  said = said .. message .. '\n'
end

return function(words)
  local is_heard = vim.wait(60000, function()
    return said:find(words, 1, true)
  end, 20)
  assert(is_heard, ('"%s" is not among: %s'):format(words, said))
  said = ''
end
