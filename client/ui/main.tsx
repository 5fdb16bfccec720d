import './no-eval.ts';
import './styles/index.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { queries, readFirstPage } from './data/queries.ts';
import { arrive, readWelcome } from './data/session.ts';
import { applyTheme, savedTheme } from './parts/theme.tsx';

/** A page whose data comes this soon is drawn once, whole. A slower one shows its outline first. */
const PATIENCE_MS = 400;

applyTheme(savedTheme());

// A link that is pasted over an open page alters only the fragment, and so loads nothing.
addEventListener('hashchange', () => {
  if (location.hash.startsWith('#code=')) location.reload();
});

void arrive().then(async (complaint) => {
  await Promise.race([
    // A failure is kept in the cache, for the page to show.
    Promise.allSettled([readFirstPage(), readWelcome()]),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
  ]);
  createRoot(document.getElementById('root') ?? document.body).render(
    <StrictMode>
      <QueryClientProvider client={queries}>
        <App complaint={complaint} />
      </QueryClientProvider>
    </StrictMode>,
  );
});
