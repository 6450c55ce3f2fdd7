//! Groups the platforms on which a change had similar results.

use crate::compare::Comparison;
use crate::number::Totals;
use std::collections::BTreeMap;

/// Two relative changes are similar if they differ by at most this.
const NEGLIGIBLE: f64 = 0.001;
/// They are also similar if one is at most this many times the other.
const LARGEST_RATIO: f64 = 2.0;

/// What changed on a platform, as far as it decides whether two platforms are similar.
#[derive(Debug)]
pub struct ChangeProfile {
    /// The change of each total that moved, as a fraction; infinite from zero.
    growth: BTreeMap<String, f64>,
    lost_any: bool,
    gained_any: bool,
}

impl ChangeProfile {
    pub fn new<'a>(
        comparison: &Comparison,
        totals: impl Iterator<Item = (&'a str, Totals)>,
    ) -> Self {
        let growth = totals
            .filter(|(_, totals)| totals.moved())
            .map(|(metric, totals)| (metric.to_owned(), totals.growth()));
        let rows = &comparison.rows;
        Self {
            growth: growth.collect(),
            lost_any: !rows.lost.is_empty(),
            gained_any: !rows.gained.is_empty(),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let alike = |metric| {
            let [a, b] = [self, other].map(|side| side.growth.get(metric).copied().unwrap_or(0.0));
            let opposite = a.min(b) < 0.0 && a.max(b) > 0.0;
            let (small, large) = (a.abs().min(b.abs()), a.abs().max(b.abs()));
            !opposite && (large <= small * LARGEST_RATIO || large - small <= NEGLIGIBLE)
        };
        (self.lost_any, self.gained_any) == (other.lost_any, other.gained_any)
            && self.growth.is_empty() == other.growth.is_empty()
            && self.growth.keys().chain(other.growth.keys()).all(alike)
    }
}

/// One platform's report in a format of Mesa's.
#[derive(Debug)]
pub struct Platform {
    pub name: String,
    /// `shader-db` or `fossil-db`: the kind of input, whatever the format.
    pub section: &'static str,
    pub text: String,
    /// `None` for one side shown alone, which is never grouped.
    pub profile: Option<ChangeProfile>,
}

/// One message, with a heading and one platform's text for each group.
pub fn message(platforms: &[Platform]) -> String {
    if let [only] = platforms
        && only.name.is_empty()
    {
        return only.text.clone();
    }
    let mut paragraphs = Vec::new();
    for section in ["shader-db", "fossil-db"] {
        let members: Vec<_> =
            platforms.iter().filter(|platform| platform.section == section).collect();
        if (1..platforms.len()).contains(&members.len()) {
            paragraphs.push(format!("{section}:\n"));
        }
        for group in groups(&members) {
            paragraphs.push(format!(
                "{}\n{}\n",
                heading(&group),
                group[0].text.trim_end_matches('\n')
            ));
        }
    }
    paragraphs.join("\n")
}

/// Each platform joins the first group in which it is like every member.
fn groups<'a>(platforms: &[&'a Platform]) -> Vec<Vec<&'a Platform>> {
    let mut groups: Vec<Vec<&Platform>> = Vec::new();
    for &platform in platforms {
        let alike = |other: &&Platform| {
            platform.profile.as_ref().zip(other.profile.as_ref()).is_some_and(|(a, b)| a.is_like(b))
        };
        match groups.iter_mut().find(|group| group.iter().all(alike)) {
            Some(group) => group.push(platform),
            None => groups.push(vec![platform]),
        }
    }
    groups
}

fn heading(group: &[&Platform]) -> String {
    let names: Vec<&str> = group.iter().map(|platform| platform.name.as_str()).collect();
    let list = match names.as_slice() {
        [first, second] => format!("{first} and {second}"),
        [others @ .., last] if !others.is_empty() => format!("{}, and {last}", others.join(", ")),
        _ => return names.concat(),
    };
    format!("{list} had similar results. ({} shown)", names[0])
}
