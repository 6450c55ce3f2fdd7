//! The data of a metric's plots. Every changed row is in them, yet their size is bounded.

use crate::number::Totals;

/// The bounds between the sizes of relative changes that are counted together.
pub const BIN_EDGES: [f64; 7] = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5];
const BINS: usize = BIN_EDGES.len() + 1;

/// The scatter plot has this many cells each way.
pub const GRID: usize = 160;

/// A histogram of relative changes, and a scatter plot of before against after.
#[derive(Debug)]
pub struct Plots {
    /// How many rows fell by each size of change, the smallest first.
    pub falls: [usize; BINS],
    pub rises: [usize; BINS],
    /// The least and greatest value on either side.
    pub range: (f64, f64),
    /// The cells, before then after, that hold a row which fell.
    pub fell: Vec<(usize, usize)>,
    pub rose: Vec<(usize, usize)>,
}

impl Plots {
    /// `changes` must not be empty.
    pub fn new(changes: impl Iterator<Item = Totals> + Clone) -> Self {
        let values = changes.clone().flat_map(|c| [c.before.to_f64(), c.after.to_f64()]);
        let mut plots = Self {
            falls: [0; BINS],
            rises: [0; BINS],
            range: values
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value))),
            fell: Vec::new(),
            rose: Vec::new(),
        };
        let place = plots.scale();
        let mut is_taken = vec![[false; 2]; GRID * GRID];
        for change in changes {
            let rose = change.after > change.before;
            let (bins, cells) = match rose {
                true => (&mut plots.rises, &mut plots.rose),
                false => (&mut plots.falls, &mut plots.fell),
            };
            let size = (change.after - change.before).to_f64() / change.before.to_f64();
            bins[BIN_EDGES.partition_point(|edge| *edge <= size.abs())] += 1;
            let [x, y] = [change.before, change.after]
                .map(|value| (place(value.to_f64()) * (GRID - 1) as f64).round() as usize);
            if !std::mem::replace(&mut is_taken[x * GRID + y][usize::from(rose)], true) {
                cells.push((x, y));
            }
        }
        plots
    }

    /// Places a value from 0 to 1, on a scale that is logarithmic but has room for zero.
    pub fn scale(&self) -> impl Fn(f64) -> f64 + use<> {
        let (low, high) = (self.range.0.asinh(), self.range.1.asinh());
        let span = (high - low).max(f64::MIN_POSITIVE);
        move |value| ((value.asinh() - low) / span).clamp(0.0, 1.0)
    }
}
