/** One run of one program, with no shell. */
import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';

const MAX_OUTPUT = 65_536;
/** A program may leave a daemon holding its pipes, as `ssh` does with a shared connection. */
const DRAIN_MS = 1000;

export interface Launch {
  env: Record<string, string | undefined>;
  cwd?: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface Output {
  /** The last of what was printed, in whole lines. */
  text: string;
  isCut: boolean;
}

export interface Ending {
  /** Null if it did not exit by itself. */
  code: number | null;
  hasTimedOut: boolean;
  stdout: Output;
  stderr: Output;
}

/** Rejects only if the program never started. */
export function run([file = '', ...args]: string[], launch: Launch): Promise<Ending> {
  const { env, cwd, timeoutMs, signal } = launch;
  return new Promise((resolve, reject) => {
    // In a group of its own, so that what it starts ends with it, and Ctrl-C does not reach it.
    const child = spawn(file, args, {
      env,
      cwd,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;

    let hasTimedOut = false;
    const kill = (): void => {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // It has just ended, or belongs to another user. Either way its outcome is unknown.
      }
      finish(null);
    };
    let timer = setTimeout(() => {
      hasTimedOut = true;
      kill();
    }, timeoutMs);
    signal.addEventListener('abort', kill);

    const [stdout, stderr] = [tailOf(child.stdout), tailOf(child.stderr)];
    function finish(code: number | null): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', kill);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ code, hasTimedOut, stdout: stdout(), stderr: stderr() });
    }
    child.on('exit', (code) => {
      clearTimeout(timer);
      timer = setTimeout(finish, DRAIN_MS, code);
    });
    child.on('close', finish);
  });
}

/** A playbook may say a great deal, and is not stopped for it. */
function tailOf(stream: Readable): () => Output {
  let text = '';
  let isCut = false;
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    isCut ||= text.length + chunk.length > MAX_OUTPUT;
    text = (text + chunk).slice(-MAX_OUTPUT);
  });
  // The rest of a line that was cut could be part of a secret, which nothing would recognise.
  return () => ({ text: isCut ? text.replace(/^[^\n]*/, '') : text, isCut });
}
