//! Classifies the rows that only one side has.

use crate::Outcome;
use crate::compare::{AFTER, BEFORE, Comparison};
use crate::table::Failure;
use foldhash::{HashMap, HashSet};

/// A row of the before side, and why the after side has no statistics for it, if that is known.
pub type LostRow<'a> = (u32, Option<&'a Failure>);

/// The rows that only one side has, by what they mean. A lost row that is now miscompiled is in no
/// list, because miscompiles have a rule of their own.
#[derive(Default)]
pub struct LostAndGained<'a> {
    /// Shaders that no longer compile.
    pub lost: Vec<LostRow<'a>>,
    /// A row of the after side for each shader that has no baseline.
    pub new: Vec<u32>,
    /// Rows of shaders that still compile at another SIMD width.
    pub lost_widths: Vec<LostRow<'a>>,
    /// Rows of the after side that are at least as wide as any that their shader had.
    pub gained_widths: Vec<u32>,
    /// The `gained_widths` whose shader has no width on both sides, and so is in no total.
    pub replaced_widths: Vec<u32>,
    /// By side, the executables that a driver adds to a shader, or its further variants of one.
    pub driver_executables: [Vec<u32>; 2],
    /// By side, further rows of one key, with other values, that no driver explains.
    pub unexplained_repeats: [Vec<u32>; 2],
}

/// What compiled of one shader and stage.
#[derive(Default)]
struct Compiled {
    /// By side, the most lanes; 0 if nothing compiled.
    widest: [u64; 2],
    has_pair: bool,
}

impl<'a> LostAndGained<'a> {
    pub fn new(comparison: &'a Comparison<'a>, miscompiled: &[&Failure]) -> Self {
        let (mut lists, rows, keys) = (Self::default(), &comparison.rows, &comparison.keys);
        if rows.lost.is_empty() && rows.gained.is_empty() {
            return lists;
        }
        let classifier = Classifier::new(comparison);
        let reasons: HashMap<u32, &Failure> = comparison.why_lost().into_iter().collect();
        let miscompiled: HashSet<u32> = miscompiled.iter().map(|failure| failure.row).collect();
        for &row in &rows.lost {
            let failure = reasons.get(&row).copied();
            let own = failure.filter(|f| keys.stage(AFTER, f.row) == keys.stage(BEFORE, row));
            match (classifier.class(BEFORE, row), own) {
                (_, Some(own)) if miscompiled.contains(&own.row) => {}
                (Class::Width, _) if own.is_none_or(|own| own.outcome < Outcome::Crashed) => {
                    lists.lost_widths.push((row, own));
                }
                (Class::DriverExecutable, None) => lists.driver_executables[BEFORE].push(row),
                (Class::UnexplainedRepeat, None) => lists.unexplained_repeats[BEFORE].push(row),
                _ => lists.lost.push((row, failure)),
            }
        }
        let mut seen = HashSet::default();
        for &row in &rows.gained {
            let (shader, stage) = (keys.shader_and_stage(AFTER, row), keys.stage(AFTER, row));
            let compiled = &classifier.compiled[&shader];
            match classifier.class(AFTER, row) {
                Class::Width if stage.width() < compiled.widest[BEFORE] => {}
                Class::Width => {
                    lists.gained_widths.push(row);
                    lists.replaced_widths.extend((!compiled.has_pair).then_some(row));
                }
                Class::DriverExecutable => lists.driver_executables[AFTER].push(row),
                Class::UnexplainedRepeat => lists.unexplained_repeats[AFTER].push(row),
                Class::Shader if stage.variant.is_empty() || seen.insert(shader) => {
                    lists.new.push(row);
                }
                Class::Shader => {}
            }
        }
        lists
    }
}

/// What a row that only one side has stands for.
enum Class {
    Shader,
    Width,
    DriverExecutable,
    UnexplainedRepeat,
}

/// What both sides have of the shaders that have such a row.
struct Classifier<'a> {
    comparison: &'a Comparison<'a>,
    compiled: HashMap<(u32, &'a str), Compiled>,
    /// For each shader's name, whether any of its rows pairs.
    has_pair: Vec<bool>,
    /// The side and index of each row of a repeated key that both sides have.
    extra_repeats: HashSet<(usize, u32)>,
    driver_repeats: bool,
}

impl<'a> Classifier<'a> {
    fn new(comparison: &'a Comparison<'a>) -> Self {
        let Comparison { rows, keys, .. } = comparison;
        let mut compiled: HashMap<_, Compiled> = HashMap::default();
        let mut has_unpaired = vec![false; keys.shader_count()];
        for side in [BEFORE, AFTER] {
            for &row in rows.unpaired(side) {
                let widest =
                    &mut compiled.entry(keys.shader_and_stage(side, row)).or_default().widest;
                widest[side] = widest[side].max(keys.stage(side, row).width());
                has_unpaired[keys.shader(side, row) as usize] = true;
            }
        }
        let mut has_pair = vec![false; keys.shader_count()];
        for pair in &rows.pairs {
            let shader = keys.shader_and_stage(BEFORE, pair.before);
            has_pair[shader.0 as usize] = true;
            if has_unpaired[shader.0 as usize]
                && let Some(compiled) = compiled.get_mut(&shader)
            {
                let width = keys.stage(BEFORE, pair.before).width();
                compiled.widest = compiled.widest.map(|widest| widest.max(width));
                compiled.has_pair = true;
            }
        }
        let mut extra_repeats = HashSet::default();
        for sides in rows.repeated_keys.iter().filter(|sides| !sides.contains(&Vec::new())) {
            for side in [BEFORE, AFTER] {
                extra_repeats.extend(sides[side].iter().map(|&row| (side, row)));
            }
        }
        let driver_repeats = driver_repeats(comparison);
        Self { comparison, compiled, has_pair, extra_repeats, driver_repeats }
    }

    fn class(&self, side: usize, row: u32) -> Class {
        let keys = &self.comparison.keys;
        let (shader, stage) = (keys.shader_and_stage(side, row), keys.stage(side, row));
        // Intel's GL line for a fragment shader of several polygons has only their total width.
        // Exact copies of other rows show that it is a second run instead.
        let may_be_multi_polygon = stage.name == "fs"
            && stage.width() >= 16
            && !self.comparison.tables[side].is_csv
            && self.comparison.rows.copies[side] == 0;
        // Without stages, as in ray tracing, one more row under a known key is one more shader.
        if stage.name.is_empty() || stage.is_ray_tracing() {
            Class::Shader
        } else if self.extra_repeats.contains(&(side, row)) && !may_be_multi_polygon {
            if self.driver_repeats { Class::DriverExecutable } else { Class::UnexplainedRepeat }
        } else if !stage.variant.is_empty() && self.compiled[&shader].widest[1 - side] > 0 {
            Class::Width
        } else if stage.is_added_by_driver() && self.has_pair[shader.0 as usize] {
            Class::DriverExecutable
        } else {
            Class::Shader
        }
    }
}

/// Whether one compile can give several rows with one key. Results that shaderstat made hold one
/// compile of each shader. In a log, freedreno and asahi print a line for each variant and helper.
fn driver_repeats(comparison: &Comparison) -> bool {
    let tables = comparison.tables;
    let is_freedreno_or_asahi = ["(ss)", "fscib"].iter().any(|id| comparison.metric(id).is_some());
    tables.iter().all(|table| table.provenance.compiler.is_some())
        || (is_freedreno_or_asahi && tables.iter().all(|table| !table.is_csv))
}
