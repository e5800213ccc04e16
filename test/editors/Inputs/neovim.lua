-- Edits a program in Neovim and calls the functions that its key mappings call. Quits with status 1
-- at the first failure.

local function assert_equal(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect({ actual = actual, expected = expected }))
end

local function wait_until(description, condition)
  assert(vim.wait(30000, condition, 10), "timeout while waiting for " .. description)
end

local function get_line(line_number)
  return vim.fn.getline(line_number)
end

local function move_cursor_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") ~= 0, "no match for " .. pattern)
end

local function get_errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function send_request(method)
  local params = vim.lsp.util.make_position_params(0, vim.g.position_encoding)
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, params, 30000)))
  return response.result
end

--- Waits for a floating window, closes it, and returns its text.
local function read_floating_window()
  wait_until("a floating window", function()
    return #vim.api.nvim_list_wins() == 2
  end)
  local window = vim.api.nvim_list_wins()[2]
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, "\n")
end

local function assert_contains(text, part)
  assert(text:find(part, 1, true), vim.inspect({ text = text, expected_part = part }))
end

--- Returns the text of each item with which `action` fills the quickfix or the location list.
local function read_list(action)
  vim.fn.setqflist({})
  action()
  wait_until("a list", function()
    return vim.bo.buftype == "quickfix"
  end)
  local items = #vim.fn.getqflist() ~= 0 and vim.fn.getqflist() or vim.fn.getloclist(0)
  vim.cmd("close")
  return items
end

local function run_session()
  local imported_lines = { "type point = {x: int, y: int}", "function origin(): point =", "  nil" }
  vim.fn.writefile(imported_lines, "a.tih")
  vim.fn.writefile({
    'let import "a.tih"\r',
    "  var total := 0\r",
    "  function add(p: point, n: int) = total := total + p.x * n\r",
    'in print("😀é"); prnt("!"); add(origin(), 1)   end\r',
  }, "main.tig")
  require("dtiger").setup({
    on_attach = function(client)
      vim.g.position_encoding = client.offset_encoding
    end,
  })
  vim.cmd("edit main.tig")
  assert_equal({ vim.bo.filetype, vim.bo.fileformat }, { "tiger", "dos" })

  wait_until("the diagnostic", function()
    return #get_errors() == 1
  end)
  local diagnostic = get_errors()[1]
  assert_equal(get_line(4):sub(diagnostic.col + 1, diagnostic.end_col), "prnt")
  move_cursor_to("prnt")
  vim.ui.select = function(items, _, on_choice)
    on_choice(items[1], 1)
  end
  vim.lsp.buf.code_action()
  wait_until("the quick fix", function()
    return #get_errors() == 0
  end)
  assert_contains(get_line(4), 'print("😀é"); print("!")')

  move_cursor_to("total + ")
  vim.lsp.buf.hover()
  assert_contains(read_floating_window(), "1 static link away")
  assert_equal(#read_list(vim.lsp.buf.references), 3)
  local symbols = vim.tbl_map(function(item)
    return item.text:match("] (%w+)")
  end, read_list(vim.lsp.buf.document_symbol))
  assert_equal(symbols, { "total", "add" })

  move_cursor_to("1)")
  vim.lsp.buf.signature_help()
  assert_contains(read_floating_window(), "add(p: point, n: int)")

  vim.cmd([[normal! 3GA + p.]])
  vim.wo.virtualedit = "onemore"
  vim.fn.cursor(3, #get_line(3) + 1)
  local labels = vim.tbl_map(function(item)
    return item.label
  end, send_request("textDocument/completion"))
  assert_equal(labels, { "x", "y" })
  vim.cmd("normal! Ay")

  move_cursor_to("origin")
  vim.lsp.buf.rename("zero")
  wait_until("the rename", function()
    return get_line(4):find("add(zero(), 1)", 1, true) ~= nil
  end)
  move_cursor_to("zero")
  wait_until("the server to receive the edit of a.tih", function()
    return #send_request("textDocument/definition") == 1
  end)
  vim.lsp.buf.definition()
  wait_until("the definition", function()
    return vim.fn.expand("%:t") == "a.tih"
  end)
  assert_equal({ vim.fn.line("."), vim.fn.expand("<cword>") }, { 2, "zero" })

  local format_buffer = vim.lsp.buf.format or vim.lsp.buf.formatting_sync
  format_buffer({ timeout_ms = 30000 }, 30000)
  assert_equal(get_line(2), "function zero(): point = nil")
  vim.cmd("wall")
  assert_equal({ vim.fn.system({ "dtiger", "-t", "main.tig" }), vim.v.shell_error }, { "", 0 })
end

local succeeded, message = xpcall(run_session, debug.traceback)
io.stderr:write(succeeded and "" or message .. "\n")
vim.cmd(succeeded and "qall!" or "cquit")
