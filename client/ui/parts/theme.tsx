import { Moon, Sun, SunMoon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { z } from 'zod';

const KEY = 'netsaga-theme';
const themeSchema = z.enum(['system', 'light', 'dark']).catch('system');
type Theme = z.infer<typeof themeSchema>;

const NEXT = { system: 'dark', dark: 'light', light: 'system' } as const;
const ICONS = { system: SunMoon, dark: Moon, light: Sun };

export function savedTheme(): Theme {
  return themeSchema.parse(localStorage.getItem(KEY));
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(savedTheme);
  const Icon = ICONS[theme];
  const label = `Theme: ${theme}. Switch to ${NEXT[theme]}`;
  const advance = (): void => {
    localStorage.setItem(KEY, NEXT[theme]);
    applyTheme(NEXT[theme]);
    setTheme(NEXT[theme]);
  };
  return (
    <button
      type="button"
      className="button quiet"
      aria-label={label}
      title={label}
      onClick={advance}
    >
      <Icon aria-hidden />
    </button>
  );
}
