export * from './earlier.ts';
export { type Editable, fillInProducts, importEdits, lackingProducts, PRODUCTS, SHOPPERS } from './edits.ts';
export { finishImport, type ImportCounts, listImports, type PastImport, startImport } from './history.ts';
export * from './staging.ts';
export * from './undo.ts';
