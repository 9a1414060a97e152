-- Makes an hour's, a day's or a week's sorted sets from those of smaller buckets. Returns their sizes.
-- [a union, as in union.lua]
return fenced(function(unions)
  local sizes = {}
  for n, union in ipairs(unions) do sizes[n] = storeUnion(union) end
  return sizes
end)
