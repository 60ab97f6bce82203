-- Edits a story in two files as a user would, with Neovim's own client. It runs in an empty folder.

local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found) .. " is not " .. vim.inspect(expected))
end

local function wait(what, done)
  assert(vim.wait(120000, done, 10), "still waiting for " .. what)
end

local function line(buffer, number)
  return vim.api.nvim_buf_get_lines(buffer, number - 1, number, true)[1]
end

--- Puts the cursor on the first of this text in a line.
local function go(number, text)
  vim.api.nvim_win_set_cursor(0, { number, assert(line(0, number):find(text, 1, true)) - 1 })
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local response = assert(client:request_sync("textDocument/" .. method, params, 120000, 0))
  return assert(response.result, vim.inspect(response))
end

vim.fn.writefile({ "/// Who is *born*.", "table Given { 'Åse' }" }, "names.moi")
vim.fn.writefile({
  "import 'names.moi'\r",
  "entity Person { prop alive: bool }\r",
  "@frequency(1, EveryXYear, 4)\r",
  "event birth {\r",
  "  create Person $p { alive := true }\r",
  "  record('😀 é {Gvien} {$p.name}')\r",
  "}\r",
}, "tale.moi")
vim.cmd.edit("tale.moi")
local tale = vim.api.nvim_get_current_buf()
same({ vim.bo.filetype, vim.bo.fileformat }, { "moirai", "dos" })

wait("the error", function() return #vim.diagnostic.get(tale) == 1 end)
local found = vim.diagnostic.get(tale)[1]
same(line(tale, found.lnum + 1):sub(found.col + 1, found.end_col), "Gvien")

go(6, "Gvien")
vim.lsp.buf.code_action({ apply = true })
wait("the quick fix", function() return #vim.diagnostic.get(tale) == 0 end)
same(line(tale, 6), "  record('😀 é {Given} {$p.name}')")

go(6, "name")
same(ask("completion")[1].label, "alive")
same(ask("signatureHelp").signatures[1].label, "record(text[, weight][, 'tag'…])")
go(6, "Given")
assert(ask("hover").contents.value:find("Who is \\*born\\*.\n\n```text\nÅse\n```", 1, true))
same(ask("codeLens")[1].command.title, "ran 25 times and completed 25 in 100 years")
same(ask("documentSymbol")[2].name, "birth")
same(ask("foldingRange")[1].endLine, 5)
wait("the colours", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(tale, 5, vim.fn.col(".")) or {})[1]
  return token ~= nil and token.type == "struct"
end)

vim.lsp.buf.format({ timeout_ms = 120000 })
local row = vim.fn.search("record")
same(line(tale, row), "    record('😀 é {Given} {$p.name}')")

go(row, "Given")
vim.lsp.buf.rename("Prénom")
wait("the rename", function() return line(tale, row) == "    record('😀 é {Prénom} {$p.name}')" end)
go(row, "Prénom")
vim.lsp.buf.definition()
wait("the jump", function() return vim.api.nvim_get_current_buf() ~= tale end)
same({ vim.fn.expand("%:t"), vim.api.nvim_get_current_line() }, { "names.moi", "table Prénom { 'Åse' }" })

-- An unsaved change in one file shows in the other.
vim.api.nvim_set_current_line("table Other { 'Åse' }")
wait("the error in the other file", function()
  local errors = vim.diagnostic.get(tale)
  return #errors == 1 and errors[1].message:find("Prénom", 1, true) ~= nil
end)

io.stdout:write("all passed\n")
