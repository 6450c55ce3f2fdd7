//! Groups the platforms on which a change had similar results.

use crate::Error;
use crate::compare::Comparison;
use crate::number::Totals;
use crate::spool::{Spool, Spooled};
use crate::text::printable;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Two relative changes are similar if they differ by at most this.
const NEGLIGIBLE: f64 = 0.001;
/// Larger relative changes are similar if one is at most this many times the other.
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

/// The platforms of a report in one of Mesa's formats, in groups with similar results.
#[derive(Debug, Default)]
pub struct Platforms {
    groups: Vec<Group>,
}

/// Platforms that are all like each other.
#[derive(Debug)]
struct Group {
    /// Whether the input was Fossilize's, whatever the format of the report.
    is_csv: bool,
    names: Vec<String>,
    /// One for each platform; none for one side shown alone, which is never grouped.
    profiles: Vec<ChangeProfile>,
    /// The report on the first platform. No other is shown, so no other is kept.
    text: Spooled,
}

impl Platforms {
    /// The platform joins the first group in which it is like every member.
    pub fn add(
        &mut self,
        (name, is_csv): (&str, bool),
        text: String,
        profile: Option<ChangeProfile>,
        spool: &mut Spool,
    ) -> Result<(), Error> {
        let name = printable(name).into_owned();
        let fits = |group: &&mut Group| {
            let is_like = |own: &ChangeProfile| group.profiles.iter().all(|each| own.is_like(each));
            group.is_csv == is_csv
                && !group.profiles.is_empty()
                && profile.as_ref().is_some_and(is_like)
        };
        if let Some(group) = self.groups.iter_mut().find(fits) {
            group.names.push(name);
            group.profiles.extend(profile);
        } else {
            let (profiles, text) = (Vec::from_iter(profile), spool.store(text)?);
            self.groups.push(Group { is_csv, names: vec![name], profiles, text });
        }
        Ok(())
    }

    /// Writes a heading and one platform's text for each group, then the paragraphs of `after`.
    pub fn write(&self, after: &[String], to: &mut dyn Write) -> io::Result<()> {
        let mut separator = "";
        if let [only] = &self.groups[..]
            && only.names == [""]
        {
            let text = only.text.read()?;
            if after.is_empty() || text.is_empty() {
                to.write_all(text.as_bytes())?;
            } else {
                write!(to, "{}\n\n", text.trim_end_matches('\n'))?;
            }
        } else {
            for (section, is_csv) in [("shader-db", false), ("fossil-db", true)] {
                let groups = self.groups.iter().filter(|group| group.is_csv == is_csv);
                if (1..self.groups.len()).contains(&groups.clone().count()) {
                    writeln!(to, "{separator}{section}:")?;
                    separator = "\n";
                }
                for group in groups {
                    let (heading, text) = (heading(&group.names), group.text.read()?);
                    writeln!(to, "{separator}{heading}\n{}", text.trim_end_matches('\n'))?;
                    separator = "\n";
                }
            }
        }
        for paragraph in after {
            writeln!(to, "{separator}{}", paragraph.trim_end_matches('\n'))?;
            separator = "\n";
        }
        Ok(())
    }
}

fn heading(names: &[String]) -> String {
    let list = match names {
        [first, second] => format!("{first} and {second}"),
        [others @ .., last] if !others.is_empty() => format!("{}, and {last}", others.join(", ")),
        _ => return names.concat(),
    };
    format!("{list} had similar results. ({} shown)", names[0])
}
