export function iso(time: number): string {
  return new Date(time).toISOString();
}

export function inWords(time: number): string {
  return `${iso(time).slice(0, 19).replace('T', ' ')} UTC`;
}
