//! Finds the step after which two compiles first differ.

use anyhow::{Context, Result, ensure};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::SIDES;

/// For each side, the name of each step and a hash of the code after it.
pub type Steps<'a> = [&'a [(String, String)]; 2];

#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    /// The last step that each side has taken by then.
    pub positions: [usize; 2],
    /// The side that takes the step, if the other does not.
    pub only_on: Option<usize>,
}

/// Lines the steps up by name, since a revision may add or drop a pass.
pub fn first_difference(steps: Steps) -> Option<Difference> {
    let names = steps.map(|steps| steps.iter().map(|(name, _)| name).collect::<Vec<_>>());
    // Compilers that do not start alike have nothing to line up.
    if names[0].first()? != names[1].first()? {
        return None;
    }
    let mut positions = [0, 0];
    let mut take = |taken: [Option<usize>; 2]| {
        positions = [0, 1].map(|side| taken[side].unwrap_or(positions[side]));
        let only_on = taken.iter().position(Option::is_none).map(|other| 1 - other);
        (steps[0][positions[0]].1 != steps[1][positions[1]].1)
            .then_some(Difference { positions, only_on })
    };
    capture_diff_slices(Algorithm::Myers, &names[0], &names[1]).iter().find_map(|edit| {
        let (tag, old, new) = edit.as_tag_tuple();
        if tag == DiffTag::Equal {
            return old.zip(new).find_map(|(old, new)| take([Some(old), Some(new)]));
        }
        // A pass that was renamed does the same as it did.
        if old.len() == new.len() && steps[0][old.end - 1].1 == steps[1][new.end - 1].1 {
            return take([Some(old.end - 1), Some(new.end - 1)]);
        }
        let alone = old.map(|old| [Some(old), None]).chain(new.map(|new| [None, Some(new)]));
        alone.into_iter().find_map(&mut take)
    })
}

impl Difference {
    /// The step's name, and which run of it this is.
    pub fn step(&self, steps: Steps) -> (String, usize) {
        let side = self.only_on.unwrap_or(0);
        let (taken, name) =
            (&steps[side][..=self.positions[side]], &steps[side][self.positions[side]].0);
        (name.clone(), taken.iter().filter(|(other, _)| other == name).count())
    }
}

pub fn last_run(pass: &str, steps: Steps) -> Result<[usize; 2]> {
    check_listed(steps)?;
    let [before, after] = [0, 1].map(|side| {
        let found = steps[side].iter().rposition(|(name, _)| name.eq_ignore_ascii_case(pass));
        found.with_context(|| {
            let mut names: Vec<&str> = Vec::new();
            for (name, _) in steps[side] {
                names.extend((!names.contains(&name.as_str())).then_some(name.as_str()));
            }
            format!("the {} side runs no `{pass}`; it runs: {}", SIDES[side], names.join(", "))
        })
    });
    Ok([before?, after?])
}

pub fn check_listed(steps: Steps) -> Result<()> {
    for (side, steps) in SIDES.iter().zip(steps) {
        ensure!(!steps.is_empty(), "the compiler of the {side} side does not list its passes");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is a name, then one character that stands for the code.
    fn described(before: &str, after: &str) -> Option<(String, usize, Option<usize>)> {
        let [before, after] = [before, after].map(|steps| {
            let split =
                |step: &str| (step[..step.len() - 1].to_owned(), step[step.len() - 1..].to_owned());
            steps.split_whitespace().map(split).collect::<Vec<_>>()
        });
        let steps = [&before[..], &after[..]];
        first_difference(steps).map(|difference| {
            let (name, run) = difference.step(steps);
            (name, run, difference.only_on)
        })
    }

    #[test]
    fn the_step_to_blame_is_the_first_whose_code_differs() {
        for (after, expected) in [
            ("read0 fold1 dce2 fold3 emit4", None),
            ("read0 fold1 dce7 fold8 emit9", Some(("dce", 1, None))),
            ("read0 fold1 dce2 fold8 dce8 emit9", Some(("fold", 2, None))),
            ("read0 fold1 new1 dce2 fold3 emit9", Some(("emit", 1, None))),
            ("read0 fold1 new7 dce8 fold8 emit9", Some(("new", 1, Some(1)))),
            ("read0 fold1 fold7 emit9", Some(("dce", 1, Some(0)))),
            ("read0 fold1 renamed2 fold3 emit9", Some(("emit", 1, None))),
            ("nir5 asm6", None),
            ("", None),
        ] {
            let expected = expected.map(|(name, run, only_on)| (name.to_owned(), run, only_on));
            assert_eq!(described("read0 fold1 dce2 fold3 emit4", after), expected, "{after}");
        }
    }
}
