export const kafkaOffsetTable = `
-- How far each partition has been read into this very database. A restore takes it back together with the events.
create table kafka_offsets (
  group_id text collate "C",
  topic text collate "C",
  partition integer,
  reader text not null,                           -- random, and new each time that the partition is taken up
  write_number bigint not null,                   -- of that reader's last transaction
  pass text,                                      -- random, and new each time that the offset is set from outside
  next_offset bigint,
  skipped_in_a_row integer,                       -- null until something has been taken from the topic
  primary key (group_id, topic, partition)
);
`;
