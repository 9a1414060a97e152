-- Arguments: a file with a path or an event on each line, a name for this run, and the mark that stands in events' ids.
-- Each request has a shopper, or ids, of its own: the name and a number.
local reads, events, count = {}, {}, 0
local name, mark

function init(args)
  name, mark = args[2] .. "-", args[3]
  for line in io.lines(args[1]) do
    if line:sub(1, 1) == "/" then
      -- Formatted once, since doing it for each request would take CPU from the server.
      reads[#reads + 1] = wrk.format("GET", line):sub(1, -3) .. "x-user-id: " .. name
    else
      events[#events + 1] = line
    end
  end
end

function request()
  count = count + 1
  if #events > 0 then
    return wrk.format("POST", "/api/v1/events", nil, (events[count % #events + 1]:gsub(mark, name .. count)))
  end
  return reads[count % #reads + 1] .. count .. "\r\n\r\n"
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"perSecond": %f, "p50Ms": %f, "p99Ms": %f, "errors": %d, "bytesPerReply": %f}\n',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    summary.bytes / math.max(1, summary.requests)
  ))
end
