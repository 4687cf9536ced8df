import '@fontsource-variable/inter/wght.css';
import './ui/tokens.css';
import './ui/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { queryClient } from './api.ts';
import { followEngine } from './live.ts';
import { App } from './shell/App.tsx';
import { hashRouting } from './shell/location.ts';

void followEngine();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Router {...hashRouting}>
        <App />
      </Router>
    </QueryClientProvider>
  </StrictMode>,
);
