import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    // Libraries mark modules "use client" for server rendering, which is not used here.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { '^/(api|demo)/': `http://127.0.0.1:${process.env.PORT ?? 3000}` } },
});
