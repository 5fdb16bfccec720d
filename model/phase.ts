/** In order: touches no traffic; touches traffic; retires what is unused. */
export const PHASES = ['prepare', 'cutover', 'cleanup'] as const;
export type Phase = (typeof PHASES)[number];
