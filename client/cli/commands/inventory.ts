import { connect } from '../connect.ts';
import { EXIT } from '../errors.ts';
import { report } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { renderInventory } from '../render/inventory.ts';

export async function inventory(options: OutputOptions & { account?: string }): Promise<number> {
  const netsaga = await connect();
  const held = await netsaga.inventory({ account: options.account });
  report(options, held, () => renderInventory(held));
  return EXIT.success;
}
