std = "lua51"
max_line_length = 120
-- What the first release saved is kept as it wrote it.
exclude_files = { ".ci/**", "cmd/simrepl/testdata/release1/**" }
read_globals = { "sim", table = { fields = { "unpack" } } }
-- Scripts leave their worlds in w and v, for the prompt and the browser view.
globals = { "w", "v" }

files["docs/simrepl.d.lua"] = { globals = { "sim" }, max_line_length = false }
files["luabind/testdata"] = {
  globals = { "sim", "tests", "test", "same", "holds", "fails", "quiet" },
  read_globals = { "take_output" },
}
