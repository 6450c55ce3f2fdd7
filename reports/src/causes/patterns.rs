//! Divides the jobs of one step by the operations that come and go.

use super::finding::{Finding, Place, is_incidental};
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Operations, each with whether there are more of it.
type Pattern<'a> = BTreeSet<(&'a str, bool)>;

/// The indexes of the findings of each cause.
pub fn group<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Vec<usize>> {
    let mut steps: IndexMap<_, IndexMap<Pattern, Vec<usize>>> = IndexMap::new();
    for (index, finding) in findings.enumerate() {
        let patterns = steps.entry((finding.place, &finding.step)).or_default();
        patterns.entry(pattern(finding)).or_default().push(index);
    }
    steps.into_values().flat_map(join_similar).collect()
}

fn pattern(finding: &Finding) -> Pattern<'_> {
    let operations = match finding.place {
        Place::Pass => Some(&finding.after_step),
        Place::Input | Place::FinalCode => Some(&finding.in_code),
        // One decision of a back end shows in too many ways to be told from another.
        Place::BackEnd | Place::Scheduling | Place::Unexplained => None,
    };
    let telling = operations.into_iter().flatten().filter(|(name, _)| !is_incidental(name));
    telling.map(|(name, change)| (name.as_str(), *change > 0)).collect()
}

/// The commonest patterns lead. Another joins the leader that is most like it, if the two share
/// more than half of the smaller one.
fn join_similar(mut patterns: IndexMap<Pattern, Vec<usize>>) -> Vec<Vec<usize>> {
    patterns.sort_by_cached_key(|pattern, jobs| (Reverse(jobs.len()), pattern.len()));
    let mut groups: Vec<(Pattern, Vec<usize>)> = Vec::new();
    for (pattern, jobs) in patterns {
        let likeness = |leader: &Pattern| {
            let shared = leader.intersection(&pattern).count();
            (2 * shared > leader.len().min(pattern.len()))
                .then(|| 1000 * shared / (leader.len() + pattern.len() - shared))
        };
        let similar = groups.iter_mut().rev().filter_map(|it| Some((likeness(&it.0)?, it)));
        match similar.max_by_key(|(likeness, _)| *likeness) {
            Some((_, (_, members))) => members.extend(jobs),
            None => groups.push((pattern, jobs)),
        }
    }
    groups.into_iter().map(|(_, jobs)| jobs).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_rules_of_one_pass_are_two_causes() {
        let finding = |text: &str| {
            let (pass, changes) = text.split_once(':').unwrap();
            let change =
                |word: &str| (word[1..].to_owned(), if word.starts_with('+') { 1 } else { -1 });
            let after_step = changes.split_whitespace().map(change).collect();
            Finding {
                place: Place::Pass,
                step: Some(pass.into()),
                after_step,
                ..Finding::default()
            }
        };
        let findings = [
            "algebraic: +fmul -fexp2",
            "algebraic: +fmul -fexp2 +mov",
            "algebraic: +fmul -fdiv",
            "algebraic: +fmul -fexp2 -flog2",
            "select: +fmul -fexp2",
        ];
        assert_eq!(group(findings.map(finding).iter()), [vec![0, 1, 3], vec![2], vec![4]]);
    }
}
