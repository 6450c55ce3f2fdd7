// Drivers name one metric or stage in different ways. The address keeps the name that the reader
// chose, and these functions find what the platform in sight calls it.

/**
 * The first thing that `search` finds on a platform. A platform's data is read only if it is reached.
 * @template T
 * @param {Iterable<Platform>} platforms @param {(platform: Platform) => T | undefined} search
 */
function findOnAny(platforms, search) {
  for (const platform of platforms) {
    const found = search(platform);
    if (found) return found;
  }
  return undefined;
}

/**
 * The name that `platform` has for a metric, or for one that plays its role. A name with no
 * counterpart stays, and one that no platform knows gives the platform's first metric.
 * @param {string} name @param {Platform} platform @param {Iterable<Platform>} others
 */
function metricOn(platform, name, others) {
  if (name === ALL_METRICS) return name;
  /** @param {Platform} platform */
  const search = ({ metrics }) => metrics.find((metric) => metric.name === name);
  const known = name && (search(platform) ?? findOnAny(others, search));
  if (!known) return platform.firstMetric;
  const inRole = platform.metrics.filter(({ role }) => role && role === known.role);
  const same = platform.metrics.find(({ id }) => id === known.id);
  return (search(platform) ?? same ?? inRole.find(({ changed }) => changed) ?? inRole[0] ?? known).name;
}

/**
 * The names that `platform` has for a stage: one for each SIMD width. No name means all stages.
 * @param {string} name @param {Platform} platform @param {Iterable<Platform>} others
 */
function stagesOn(platform, name, others) {
  if (!name) return [];
  /** @param {Platform} platform */
  const search = ({ listed }) => listed.find((row) => row.stageGroup === name);
  const common = search(platform) ? undefined : findOnAny(others, search)?.commonStage;
  const names = new Set(platform.listed.filter((row) => row.commonStage === common).map((row) => row.stageGroup));
  return names.size > 0 ? [...names] : [name];
}

