-- Attaches dtiger-lsp to each Tiger buffer of Neovim.
local M = {}

-- `options` overrides fields of the client's configuration, such as `cmd` or `on_attach`.
function M.setup(options)
  local config = vim.tbl_extend("force", {
    name = "dtiger",
    cmd = { "dtiger-lsp" },
    root_dir = vim.fn.getcwd(),
  }, options or {})
  local client_id
  vim.api.nvim_create_autocmd("FileType", {
    group = vim.api.nvim_create_augroup("dtiger", {}),
    pattern = "tiger",
    callback = function()
      if vim.lsp.start then
        vim.lsp.start(config)
        return
      end
      -- Debian 12 has Neovim 0.7, which lacks `vim.lsp.start`.
      if not (client_id and vim.lsp.get_client_by_id(client_id)) then
        client_id = vim.lsp.start_client(config)
      end
      vim.lsp.buf_attach_client(0, client_id)
      vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
    end,
  })
end

return M
