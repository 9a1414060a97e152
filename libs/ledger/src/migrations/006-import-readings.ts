export const importReadings = `
-- How each file of an import of events was read. Null for the imports of format 1.
alter table imports add column readings jsonb;
`;
