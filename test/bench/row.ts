/** One ratio, with the two figures of the same run that it is made of. */
export interface Row {
  name: string;
  unit: 'ms' | 'kB' | 'MB' | 'nodes' | 'models';
  figure: number;
  against: string;
  baseline: number;
  /** The ratio that it must not exceed, if it has one. */
  limit?: number;
}

export const ABOUT_TEN = 12;
export const TWO_FRAMES = { unit: 'ms', against: 'two frames', baseline: 1000 / 30, limit: 1 } as const;

export const times = <Value>(count: number, make: (index: number) => Value): Value[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

export const median = (values: number[]): number => percentile(values, 0.5);

/** Takes turns between the measurements, so that a change in the machine's load falls on all of them. */
export async function inTurns<Value>(
  rounds: number,
  measurements: (() => Promise<Value> | Value)[],
): Promise<Value[][]> {
  const results = measurements.map((): Value[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  }
  return results;
}
