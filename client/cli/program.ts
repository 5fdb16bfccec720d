/** Declares the commands. Each one's module is imported only when it runs, so help is quick. */
import { createRequire } from 'node:module';
import { Argument, Command, Option } from 'commander';
import { RESOLUTIONS, STATES } from '../../model/states.ts';
import { durationOption, portNumber, wholeNumber } from './arguments.ts';

const FILE = 'a change, in YAML or JSON; - reads standard input';
const ID = "the change's id";

const FOOTER = `
Examples:
  netsaga demo
  netsaga plan change.yaml
  netsaga submit change.yaml --id CHG0031207
  netsaga approve CHG0031207 && netsaga watch CHG0031207

Environment:
  NETSAGA_CONFIG              the config (default: ./netsaga.yaml)
  NETSAGA_HOME                the data folder (default: ~/.netsaga)
  NETSAGA_URL, NETSAGA_TOKEN  a remote server, in place of a local \`up\`

Exit codes:
  0 success   1 any other error   2 invalid input, or a plan with blockers
  and from watch: 3 rolled back   4 needs attention or abandoned
                  5 rejected or cancelled`;

type Handler<Parameters extends unknown[]> = (...parameters: Parameters) => Promise<number>;

export function createProgram(finish: (exitCode: number) => void): Command {
  const { version } = createRequire(import.meta.url)('netsaga/package.json') as { version: string };
  const program = new Command('netsaga')
    .description('Carries out network changes whose order matters, and undoes them when they fail.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .configureHelp({ subcommandTerm: (sub) => `${sub.name()} ${argumentsOf(sub)}`.trim() })
    .addHelpText('after', FOOTER);

  function run<Parameters extends unknown[]>(load: () => Promise<Handler<Parameters>>) {
    return async (...parameters: Parameters): Promise<void> => {
      finish(await (await load())(...parameters));
    };
  }

  function command(name: string, description: string, ...examples: string[]): Command {
    const lines = examples.map((example) => `  netsaga ${name} ${example}`.trimEnd());
    return program
      .command(name)
      .description(description)
      .addHelpText('after', `\nExamples:\n${lines.join('\n')}`);
  }

  function reporting(name: string, description: string, ...examples: string[]): Command {
    return command(name, description, ...examples).option('--json', 'print one JSON value');
  }

  function deciding(name: string, description: string, ...examples: string[]): Command {
    return reporting(name, description, ...examples)
      .argument('<id>', ID)
      .option('--reason <text>', "why, for the change's timeline");
  }

  const decisions = (): Promise<typeof import('./commands/decide.ts')> =>
    import('./commands/decide.ts');

  program.commandsGroup('Get started:');
  command('demo', 'Run the stories against the simulator', '').action(
    run(async () => (await import('./commands/demo.ts')).demo),
  );
  reporting('init', 'Write a commented config and an example change', '').action(
    run(async () => (await import('./commands/init.ts')).init),
  );
  command(
    'sim',
    "Simulate every vendor's API on one port",
    '--port 8401 --write-config netsaga.yaml',
    '--port 8401 --settle 10s --latency 100ms --world world.yaml',
  )
    .requiredOption('--port <n>', 'the port on 127.0.0.1; 0 picks a free one', portNumber)
    .option('--write-config <file>', 'write a config that points at the simulator')
    .option('--world <file>', "what the vendors hold at the start (default: the demo's)")
    .option('--webhooks <port>', "send the ITSMs' webhooks to the netsaga on this port", portNumber)
    .addOption(durationOption('--settle <duration>', 'how long a vendor takes to act', '2s'))
    .addOption(durationOption('--latency <duration>', 'added to every request', '0ms'))
    .addOption(durationOption('--status-lag <duration>', 'how old link state is', '0s'))
    .action(run(async () => (await import('./commands/sim.ts')).sim));

  program.commandsGroup('Run the server:');
  command('up', 'Run Temporal, a worker and the API on this machine', '', '--port 8500')
    .option('--port <n>', 'the port of the API, on 127.0.0.1', portNumber)
    .action(run(async () => (await import('./commands/up.ts')).up));
  command('worker', 'Run a worker alone, on an external Temporal', '').action(
    run(async () => (await import('./commands/worker.ts')).worker),
  );
  command('serve', 'Run the API alone, on an external Temporal', '--host 0.0.0.0 --port 8500')
    .option('--port <n>', 'the port to listen on', portNumber)
    .option('--host <address>', 'the address to listen on')
    .action(run(async () => (await import('./commands/serve.ts')).serve));

  program.commandsGroup('Prepare a change:');
  reporting('inventory', 'List what the accounts hold', '', '--account main')
    .option('--account <name>', 'only this account')
    .action(run(async () => (await import('./commands/inventory.ts')).inventory));
  reporting('validate', 'Check a file, with no server', 'change.yaml', '--config netsaga.yaml')
    .argument('<file>', FILE)
    .option('--config', 'check the file as a config')
    .action(run(async () => (await import('./commands/validate.ts')).validate));
  reporting('plan', 'Show what a change would do; nothing is written', 'change.yaml')
    .argument('<file>', FILE)
    .action(run(async () => (await import('./commands/plan.ts')).plan));
  reporting(
    'submit',
    'Start a change, which then waits for approval',
    'change.yaml',
    'change.yaml --id CHG0031207 --watch',
  )
    .argument('<file>', FILE)
    .option('--id <id>', 'name the change, which makes submitting it again harmless')
    .option('--watch', 'then follow it, as `watch` does')
    .action(run(async () => (await import('./commands/submit.ts')).submit));
  deciding('amend', 'Replace a change that has written nothing', 'CHG1 change.yaml')
    .argument('<file>', FILE)
    .action(run(async () => (await import('./commands/submit.ts')).amend));

  program.commandsGroup('Decide:');
  deciding('approve', "Approve a change's plan", 'CHG1', 'CHG1 --digest 3f9a1c0b7d2e')
    .option('--digest <digest>', 'the plan that you reviewed; needed with no terminal')
    .action(run(async () => (await import('./commands/approve.ts')).approve));
  deciding('reject', "Turn a change's plan down", 'CHG1 --reason "Wrong port"').action(
    run(async () => (await decisions()).reject),
  );
  deciding('confirm', 'Let a change pass its point of no return', 'CHG1').action(
    run(async () => (await decisions()).confirm),
  );
  deciding('cancel', 'Stop a change and undo what it did', 'CHG1 --reason "Out of time"').action(
    run(async () => (await decisions()).cancel),
  );
  deciding(
    'resolve',
    'Tell a change that needs attention how to go on',
    'CHG1 retry',
    'CHG1 fixed --reason "Moved it in the portal"',
  )
    .addArgument(
      new Argument('<resolution>', '`show` says what each would do').choices(RESOLUTIONS),
    )
    .action(run(async () => (await decisions()).resolve));

  program.commandsGroup('Follow:');
  reporting('list', 'List changes', '', '--state needs-attention')
    .addOption(new Option('--state <state>', 'only changes in this state').choices(STATES))
    .option('--limit <n>', 'at most this many', wholeNumber(1, 100_000), 50)
    .action(run(async () => (await import('./commands/list.ts')).list));
  reporting('show', "Show a change's state, progress and timeline", 'CHG1', 'CHG1 --plan')
    .argument('<id>', ID)
    .option('--plan', 'show its whole plan too')
    .action(run(async () => (await import('./commands/show.ts')).show));
  reporting('watch', 'Follow a change until it ends or needs attention', 'CHG1', 'CHG1 | tee log')
    .argument('<id>', ID)
    .action(run(async () => (await import('./commands/watch.ts')).watch));
  reporting('report', "Print a change's procedure or its evidence, in Markdown", 'CHG1 > CHG1.md')
    .argument('<id>', ID)
    .action(run(async () => (await import('./commands/report.ts')).report));

  return program
    .commandsGroup('Help:')
    .helpCommand('help [command]', 'Show the flags and examples of a command');
}

function argumentsOf(command: Command): string {
  return command.registeredArguments.map((argument) => `<${argument.name()}>`).join(' ');
}
