import { QueryClientProvider } from '@tanstack/react-query';
import { MotionConfig } from 'motion/react';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/query-client.ts';
import { takeKeyFromAddress } from './api/session.ts';
import { App } from './shell/app.tsx';

takeKeyFromAddress();
addEventListener('hashchange', takeKeyFromAddress);

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <MotionConfig reducedMotion="user" transition={{ duration: 0.55, ease: [0.3, 0, 0.1, 1] }}>
        <App />
      </MotionConfig>
    </QueryClientProvider>
  </StrictMode>,
);
