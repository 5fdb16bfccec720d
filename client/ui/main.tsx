import './no-eval.ts';
import './styles/index.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { queries } from './data/queries.ts';
import { arrive } from './data/session.ts';
import { applyTheme, savedTheme } from './parts/theme.tsx';

applyTheme(savedTheme());

// A link that is pasted over an open page alters only the fragment, and so loads nothing.
addEventListener('hashchange', () => {
  if (location.hash.startsWith('#code=')) location.reload();
});

void arrive().then((complaint) => {
  createRoot(document.getElementById('root') ?? document.body).render(
    <StrictMode>
      <QueryClientProvider client={queries}>
        <App complaint={complaint} />
      </QueryClientProvider>
    </StrictMode>,
  );
});
