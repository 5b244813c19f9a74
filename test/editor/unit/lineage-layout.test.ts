import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../../src/editor/lineage/browser/layout';

const lanes = ['memory', 'loaded', 'read', 'repeated'].map((id) => ({ id }));
const frame = { left: 90, right: 440, top: 20 };

function session(...met) {
  return { isLandmark: met.includes('memory'), marks: met.map((lane) => ({ lane, warnings: [] })) };
}

test('every mark lies inside the chart, in its lane and in order', () => {
  const one = fc.array(fc.constantFrom(...lanes.map(({ id }) => id)), { minLength: 1, maxLength: 6 });
  const property = fc.property(fc.array(one, { minLength: 1, maxLength: 200, size: 'max' }), (all) => {
    const { dots, yOf, laneHeight } = layOut({ lanes, sessions: all.map((met) => session(...met)) }, frame);
    const stray = dots.filter(
      ({ mark, x, y, radius }, at) =>
        !(x > (dots[at - 1]?.x ?? frame.left) && x < frame.right) ||
        !(Math.abs(y - yOf(mark.lane)) + radius <= laneHeight / 2),
    );
    expect(dots).toHaveLength(all.flat().length);
    expect(stray).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a loop among 500 sessions keeps its room in a half-width column', () => {
  const sessions = Array.from({ length: 500 }, () => session('loaded'));
  sessions[300] = session('loaded', 'read', 'repeated', 'memory');
  const { left, right } = layOut({ lanes, sessions }, frame).columns[300];
  expect(right - left).toBeGreaterThanOrEqual(100);
});
