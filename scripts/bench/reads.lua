-- For wrk. Arguments: a file of paths, and a name that sets this run's shoppers apart.
local heads, count = {}, 0

function init(args)
  for path in io.lines(args[1]) do
    heads[#heads + 1] = "GET " .. path .. " HTTP/1.1\r\nHost: " .. wrk.host .. "\r\nx-user-id: " .. args[2] .. "-"
  end
end

function request()
  count = count + 1
  return heads[count % #heads + 1] .. count .. "\r\n\r\n"
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"perSecond": %f, "p50Ms": %f, "p99Ms": %f, "errors": %d, "bytesPerReply": %f}\n',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout, summary.bytes / math.max(1, summary.requests)
  ))
end
