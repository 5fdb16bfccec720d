/** Which runs to make: every request of a clean run under every fault, or a sample of those. */
import { hashOf } from '../../model/hash.ts';
import type { Fault, LoggedRequest } from '../../simulator/index.ts';
import type { Placed } from './places.ts';
import type { Scenario } from './scenario.ts';

const FAULTS: Fault[] = [
  'refused',
  'error-before',
  'reply-lost',
  'late-effect',
  'throttled',
  'expired-token',
];
/** After these, the client cannot tell whether its write took effect. */
const HIDE_THE_OUTCOME: Fault[] = ['error-before', 'reply-lost', 'late-effect'];
const DRAWN_PER_SCENARIO = 2;

export interface Strike {
  fault: Fault;
  place: string;
  /** As the clean run sent it. */
  request: LoggedRequest;
}

/** One run. With no strike, it is the scenario's clean run. */
export interface Trial {
  scenario: Scenario;
  strike?: Strike;
}

export type Choice = (scenario: Scenario, strikes: Strike[]) => Strike[];

export function nameOf({ scenario, strike }: Trial): string {
  return `${scenario.name}: ${strike ? `${strike.fault} at ${strike.place}` : 'clean'}`;
}

export function strikesOn(scenario: Scenario, cleanRun: Placed[]): Strike[] {
  // Up to its refusal, a scenario that rolls back reads what one that completes does.
  const turn = cleanRun.findIndex(({ request }) => scenario.refuses?.(request));
  return cleanRun.flatMap(({ request, place }, index) =>
    place === undefined || (index < turn && !request.isWrite)
      ? []
      : faultsFor(scenario, request).map((fault) => ({ fault, place, request })),
  );
}

function faultsFor({ vendor, refuses }: Scenario, request: LoggedRequest): Fault[] {
  if (refuses?.(request)) return FAULTS.filter((fault) => fault !== 'refused');
  // A login carries no token that could expire.
  return FAULTS.filter((fault) => fault !== 'expired-token' || !vendor.isLogin?.(request));
}

/** Drawn by hashing, so that one poll more or less in the clean run does not reshuffle the rest. */
export function sample(seed: string): Choice {
  return (scenario, strikes) => {
    const places = [scenario.alwaysSampled, scenario.refuses].flatMap((matches) => {
      if (!matches) return [];
      const write = strikes.find(({ request }) => request.isWrite && matches(request));
      if (!write) throw new Error(`No write of "${scenario.name}" matches ${String(matches)}.`);
      return write.place;
    });
    const always = strikes.filter(
      ({ place, fault }) => places.includes(place) && HIDE_THE_OUTCOME.includes(fault),
    );
    const lot = (strike: Strike): string => hashOf([seed, nameOf({ scenario, strike })], 8);
    const drawn = strikes
      .filter((strike) => !always.includes(strike))
      .sort((a, b) => lot(a).localeCompare(lot(b)));
    return [...always, ...drawn.slice(0, DRAWN_PER_SCENARIO)];
  };
}
