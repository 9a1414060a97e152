export { createOpenApiDocument } from './document.ts';
export { renderReferencePage } from './page.ts';
