import { z } from 'zod';
import type { Vendor, VendorContext } from './core/vendor.ts';
import { createMegaport, defaultMegaportWorld, megaportWorldSchema } from './megaport/index.ts';
import type { MegaportControls } from './megaport/index.ts';
import {
  createMetal,
  defaultMetalWorld,
  metalWorldSchema,
  type MetalControls,
} from './metal/index.ts';
import { createAci, defaultAciWorld, aciWorldSchema, type AciControls } from './aci/index.ts';
import {
  createFabric,
  defaultFabricWorld,
  fabricWorldSchema,
  type FabricControls,
} from './fabric/index.ts';

/** What exists when the simulator starts. A vendor that is left out gets its default world. */
export const worldSchema = z.strictObject({
  megaport: megaportWorldSchema.prefault(defaultMegaportWorld),
  metal: metalWorldSchema.prefault(defaultMetalWorld),
  aci: aciWorldSchema.prefault(defaultAciWorld),
  fabric: fabricWorldSchema.prefault(defaultFabricWorld),
});

export type World = z.output<typeof worldSchema>;
export type WorldInput = z.input<typeof worldSchema>;

/** Each vendor's true state and the means to change it, by the vendor's key in the world. */
export interface VendorControls {
  megaport: MegaportControls;
  metal: MetalControls;
  aci: AciControls;
  fabric: FabricControls;
}

export function createVendors(
  world: World,
  context: VendorContext,
): { [Name in keyof VendorControls]: Vendor<VendorControls[Name]> } {
  return {
    megaport: createMegaport(world.megaport, context),
    metal: createMetal(world.metal, context),
    aci: createAci(world.aci, context),
    fabric: createFabric(world.fabric, context),
  };
}
