export const refundTable = `
-- Refunds as a tracker told of them. Which goods each stands for depends on its order, and on the order's other refunds.
create table refunds (
  order_id text collate "C",
  event_id text collate "C",
  arrival bigint generated always as identity,
  refund jsonb not null,                          -- names no shopper
  primary key (order_id, event_id)
);
`;
