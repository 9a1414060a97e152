import { html, raw } from 'hono/html';
import { type ErrorCode, STATUS_BY_CODE } from '../http/envelope.ts';
import type { DescribedOperation, OpenApiDocument } from './document.ts';
import { SECURITY_SCHEMES, type SecurityScheme } from './operation.ts';
import { type Html, renderFields, renderSchema } from './page-schema.ts';
import { PAGE_STYLE } from './page-style.ts';
import type { JsonSchema } from './schemas.ts';

type Route = DescribedOperation & { method: string; path: string };

const routeName = ({ method, path }: Route) =>
  html`<code><span class="method">${method.toUpperCase()}</span> ${path}</code>`;

function renderRoute(route: Route): Html {
  const { operationId, summary, description, security, parameters, requestBody, responses } = route;
  const keys = security.map((scheme) => {
    const [name] = Object.keys(scheme) as SecurityScheme[];
    return name ? SECURITY_SCHEMES[name].description : 'No key, within the public limits';
  });
  const fields = parameters.map(({ name, in: place, required, description, schema }) => ({
    name,
    notes: required ? [place, 'required'] : [place],
    schema: { ...schema, description },
  }));
  const body = requestBody?.content['application/json'];
  const replies = Object.entries(responses[200].content).map(([mediaType, { schema }]) =>
    schema
      ? html`<h4>The reply's data</h4>${renderSchema(schema.properties?.data as JsonSchema)}`
      : html`<h4>Reply</h4><code>${mediaType}</code>`,
  );
  const errors = Object.keys(responses).filter((status) => status !== '200');
  return html`<section id="${operationId}">
    <h3>${summary}</h3>${routeName(route)}
    ${description && html`<p>${description}</p>`}
    ${keys.length > 0 && html`<h4>Needs one of</h4>${keys.join('. ')}`}
    ${fields.length > 0 && html`<h4>Parameters</h4>${renderFields(fields)}`}
    ${body && html`<h4>Body</h4>${renderSchema(body.schema)}`}
    ${body?.example !== undefined && html`<pre tabindex="0">${JSON.stringify(body.example, null, 2)}</pre>`}
    ${replies}
    <h4>Errors</h4>${errors.map((status) => html`<a href="#error-${status}">${status}</a> `)}
  </section>`;
}

/** The document as one page with no script, which loads nothing else. */
export function renderReferencePage({ info, tags, paths, components }: OpenApiDocument): Html {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  );
  const groups = tags.map((tag) => ({
    ...tag,
    routes: routes.filter((route) => route.tags.includes(tag.name)),
  }));
  const links = groups.map(
    ({ name, routes }) =>
      html`<h2>${name}</h2>${routes.map((route) => html`<a href="#${route.operationId}">${routeName(route)}</a>`)}`,
  );
  const schemas = Object.entries(components.schemas).map(
    ([name, schema]) => html`<section id="schema-${name}"><h3>${name}</h3>${renderSchema(schema)}</section>`,
  );
  const errors = Object.entries(components.responses).map(([code, { description }]) => {
    const status = STATUS_BY_CODE[code as ErrorCode];
    return html`<li id="error-${status}"><b><code>${status} ${code}</code></b><p>${description}</p></li>`;
  });
  return html`<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${info.title}</title>
  <link rel="icon" href="data:,">
  <style>${raw(PAGE_STYLE)}</style>
  <nav>${links}<h2>More</h2><a href="#schemas">Schemas</a><a href="#errors">Errors</a></nav>
  <main>
    <h1>${info.title}</h1>
    <p>${info.description}</p>
    <p>Version ${info.version}. Generate a client from <a href="openapi.json">openapi.json</a>.</p>
    ${groups.map(({ name, description, routes }) => html`<h2>${name}</h2><p>${description}</p>${routes.map(renderRoute)}`)}
    <h2 id="schemas">Schemas</h2>${schemas}
    <h2 id="errors">Errors</h2><ul class="fields">${errors}</ul>
  </main>
</html>`;
}
