-- What the files *_spec.lua test with. take_output() returns all that was printed since the last call.
tests = {}

function test(name, body) tests[#tests + 1] = { name = name, body = body } end

function same(got, want)
  if got ~= want then error(("got %s, want %s"):format(tostring(got), tostring(want)), 2) end
end

function holds(text, part)
  if not text:find(part, 1, true) then error(("got %q, want it to hold %q"):format(text, part), 2) end
end

function fails(part, body, ...)
  local ok, message = pcall(body, ...)
  if ok then error("no error; want " .. part, 2) end
  if not message:find(part, 1, true) then error(("got the error %q, want %q"):format(message, part), 2) end
  return message
end

function quiet(game)
  local w = sim[game].sample()
  w.quiet = true
  return w
end
