export const PAGE_STYLE = `
:root { color-scheme: light dark; --ink: #1c1b19; --soft: #5f5b54; --paper: #fcfbf8; --tint: #f1eee7; --line: #ddd8cd; --link: #0b57a4 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #ece9e2; --soft: #aaa59a; --paper: #181715; --tint: #252320; --line: #3a3732; --link: #8cbcf2 }
}
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); overflow-wrap: anywhere }
a { color: var(--link) }
code, pre { font-family: ui-monospace, monospace; font-size: 0.9em }
pre { padding: 0.75rem 1rem; background: var(--tint); border-radius: 6px; overflow-x: auto }
nav { padding: 0 1rem 1rem; border-bottom: 1px solid var(--line) }
nav a { display: block; padding: 0.15rem 0; color: inherit; text-decoration: none; font-size: 0.92em }
nav a:hover { color: var(--link) }
main { max-width: 50rem; padding: 1rem }
@media (min-width: 60rem) {
  nav { position: fixed; inset: 0 auto 0 0; width: 21rem; overflow-y: auto; border-right: 1px solid var(--line) }
  main { margin-left: 23rem; padding: 1rem 3rem }
}
h2 { margin-top: 3rem }
h3 { margin-bottom: 0.25rem; font-size: 1.15em }
h4, nav h2 { margin: 1.25rem 0 0.25rem; font-size: 0.75em; letter-spacing: 0.06em; text-transform: uppercase; color: var(--soft) }
section { padding: 0.5rem 0 1.5rem; border-top: 1px solid var(--line) }
.method { display: inline-block; min-width: 6ch; font-weight: 700; color: var(--link) }
.fields { margin: 0.25rem 0; padding: 0 0 0 1rem; list-style: none; border-left: 2px solid var(--line) }
.fields li { padding: 0.25rem 0 }
.fields p { margin: 0 }
.type { color: var(--soft) }
.type code, small { padding: 0 0.3em; background: var(--tint); border-radius: 4px }
`;
