//! The options and targets, for listing them.

use super::{FEWEST_REGISTERS, ON_OR_OFF, Options, PAIRINGS, STRATEGIES, Switch};
use crate::target::{TARGETS, Target};

/// One option or target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// What [`Options::set`] calls it.
    pub name: &'static str,
    /// An option's values, with the default first, or a target's metrics.
    pub values: String,
    /// A few words on what it is.
    pub about: &'static str,
}

fn describe(
    name: &'static str,
    values: impl IntoIterator<Item = &'static str>,
    about: &'static str,
) -> Description {
    Description { name, values: Vec::from_iter(values).join(", "), about }
}

impl Options {
    /// Every option.
    pub fn describe() -> Vec<Description> {
        let registers = format!("{FEWEST_REGISTERS} or more");
        let settings = [
            describe("target", TARGETS.iter().map(|target| target.name), "the GPU to compile for"),
            Description {
                name: "registers",
                values: registers,
                about: "a cap on the target's registers",
            },
            describe("strategy", STRATEGIES.names(), "which rung of the ladder wins"),
            describe("explain-strategy", ["off", "on"], "name each fallback on standard error"),
            describe(
                "pair-uniforms",
                PAIRINGS.names(),
                "put pushed words that are used together in one slot (bifrost)",
            ),
            describe(
                "binning-shader",
                ["off", "on"],
                "add a row for each vertex shader's binning copy (v3d)",
            ),
        ];
        let switches = Switch::ALL
            .iter()
            .map(|switch| describe(switch.name(), ON_OR_OFF.names(), switch.about()));
        settings.into_iter().chain(switches).collect()
    }

    /// Every target, with the default first.
    pub fn describe_targets() -> Vec<Description> {
        let metrics = |target: &Target| target.metrics.iter().map(|metric| metric.name);
        TARGETS.iter().map(|target| describe(target.name, metrics(target), target.about)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_option_is_listed_with_its_default_first() {
        let listed = Options::describe();
        assert_eq!(listed.len(), Options::default().values().len() + 1);
        for option in listed.iter().filter(|option| option.name != "registers") {
            for (at, value) in option.values.split(", ").enumerate() {
                let mut options = Options::default();
                options.set(option.name, value).unwrap();
                assert_eq!(options == Options::default(), at == 0, "{}={value}", option.name);
            }
        }
    }
}
