//! The steps that a plot marks, and the area in which a click chooses each.

use minijinja::{Value, context};

/// How far from its step a click may be, in pixels.
const REACH: f64 = 6.0;
/// How many of a metric's largest steps are listed below its plot.
const LISTED: usize = 3;

/// One revision's step in a plot.
pub struct Mark {
    pub x: f64,
    /// The heights of the line before and after it.
    pub y: [f64; 2],
    /// The size of the change, as a fraction or, if the plot is of differences, as one of those.
    pub size: f64,
    /// What the template says of it.
    pub description: Value,
}

/// The marks, smallest first so that a large step lies on top, and the largest few.
/// `marks` must be in order of revision.
pub fn context(marks: &[Mark]) -> Value {
    let mut order = Vec::from_iter(0..marks.len());
    order.sort_by(|&a, &b| marks[a].size.total_cmp(&marks[b].size));
    let drawn = order.iter().map(|&place| {
        let Mark { x, y: [from, to], description, .. } = &marks[place];
        let left = marks[place].reach(marks[..place].iter().rev());
        let right = marks[place].reach(marks[place + 1..].iter());
        let [start, top, width, height] =
            [x - left, from.min(*to) - REACH, left + right, (to - from).abs() + 2.0 * REACH]
                .map(|pixels| (pixels * 100.0).round() / 100.0);
        context! { x => *x, y => *to, area => context! { start, top, width, height }, step => description.clone() }
    });
    let largest = order.iter().rev().take(LISTED).map(|&place| marks[place].description.clone());
    context! { drawn => drawn.collect::<Value>(), largest => largest.collect::<Value>() }
}

impl Mark {
    /// How far its area extends towards `neighbours`, nearest first. It covers much smaller steps,
    /// which the list of commits also has, and stops halfway to any other.
    fn reach<'a>(&self, neighbours: impl Iterator<Item = &'a Self>) -> f64 {
        let halfway = |other: &Self| (other.x - self.x).abs() / 2.0;
        let mut near = neighbours.take_while(|other| halfway(other) < REACH);
        near.find(|other| other.size * 4.0 >= self.size).map_or(REACH, halfway)
    }
}
