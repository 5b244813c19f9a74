// Fits the softmax regression. A label may accept several answers, so the fit raises the sum of their chances.
const STEPS = 300;
const STEP_SIZE = 0.1;
/** Pulls the weights towards 0. A higher value fits the labels less closely, and new authors no worse. */
const SHRINKAGE = 1.5;
/** What the right line counts for, beside the right source. */
const EVIDENCE_WEIGHT = 2;

/** The weights by feature name, rounded and sorted so that the file is easy to compare. */
export function fit(examples, shrinkage = SHRINKAGE) {
  const names = [
    ...new Set(examples.flatMap(({ candidates }) => candidates.flatMap((one) => Object.keys(one.features)))),
  ].sort();
  const places = new Map(names.map((name, at) => [name, at]));
  const rows = examples.map((example) => ({
    features: example.candidates.map(({ features }) => ({
      places: Object.keys(features).map((name) => places.get(name)),
      values: Object.values(features),
    })),
    goals: goalsOf(example),
  }));
  const [weights, mean, square] = [0, 0, 0].map(() => new Float64Array(names.length));
  // Adam, on all examples at once, so that the result is the same on every run.
  for (let step = 1; step <= STEPS; step++) {
    const slope = weights.map((weight) => shrinkage * weight);
    for (const row of rows) addSlope(row, weights, slope);
    slope.forEach((value, at) => {
      mean[at] += 0.1 * (value - mean[at]);
      square[at] += 0.01 * (value ** 2 - square[at]);
      const size = Math.sqrt(square[at] / (1 - 0.99 ** step)) + 1e-8;
      weights[at] -= (STEP_SIZE * mean[at]) / (1 - 0.9 ** step) / size;
    });
  }
  return Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(2))]));
}

/** A goal says which answers compete, and which of them are right. The last answer is "none of these". */
function goalsOf({ candidates, acceptsNone }) {
  const answers = (test, isNone) => [...candidates.map(test), isNone];
  const source = {
    weight: 1,
    competes: answers(() => true, true),
    right: answers(({ hasSource }) => hasSource, acceptsNone),
  };
  // The right line competes only within its source. Against "none of these", it would teach that every statement has a source.
  const evidence = {
    weight: EVIDENCE_WEIGHT,
    competes: answers(({ hasSource, isEvidence }) => hasSource || isEvidence, false),
    right: answers(({ isEvidence }) => isEvidence, false),
  };
  return [source, evidence].filter(({ right }) => right.includes(true));
}

function addSlope({ features, goals }, weights, slope) {
  const odds = features.map(({ places, values }) =>
    Math.exp(places.reduce((sum, place, at) => sum + weights[place] * values[at], 0)),
  );
  odds.push(1);
  const sharesAmong = (chosen) => {
    const all = odds.reduce((sum, one, at) => (chosen[at] ? sum + one : sum), 0);
    return odds.map((one, at) => (chosen[at] ? one / all : 0));
  };
  for (const { weight, competes, right } of goals) {
    const [given, wanted] = [sharesAmong(competes), sharesAmong(right)];
    features.forEach(({ places, values }, candidate) => {
      const error = weight * (given[candidate] - wanted[candidate]);
      for (let at = 0; at < places.length; at++) slope[places[at]] += error * values[at];
    });
  }
}
