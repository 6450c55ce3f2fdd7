//! The causes of a change in words, which every format lays out in its own way.

use super::figures::precise;
use crate::causes::{Cause, Causes, Operation, Place, Share};
use crate::number::Number;
use crate::text::{counted, on_platform};

/// How many causes a text or a comment describes in full. The rest get a line each.
pub const DESCRIBED: usize = 10;
const LINES_OF_DIFF: usize = 12;

/// A cause in words.
pub struct Worded<'a> {
    pub heading: String,
    pub figures: String,
    pub details: Vec<String>,
    /// A sentence, a diff and a command for each.
    pub examples: Vec<(String, &'a str, &'a str)>,
}

/// `2 causes, in 95 changed shaders`.
pub fn headline(causes: &Causes) -> String {
    let with = |test: &dyn Fn(Place) -> bool| {
        let chosen = causes.all.iter().filter(|cause| test(cause.place));
        (chosen.clone().count(), chosen.map(|cause| cause.shaders).sum::<usize>())
    };
    let (count, shaders) = with(&|place| place != Place::Unexplained);
    let mut text =
        format!("{}, in {}", counted(count, "cause"), counted(shaders, "changed shader"));
    if let (1.., others) = with(&|place| place == Place::Unexplained) {
        text += &format!("; {others} more not explained");
    }
    if with(&|place| place == Place::FinalCode).0 > 0 {
        text += "; the compiler shows no passes, so they are grouped by their final code";
    }
    text
}

pub fn worded(cause: &Cause) -> Worded<'_> {
    let (main, others): (Vec<_>, Vec<_>) =
        cause.changes.iter().partition(|it| it.metric == cause.metric);
    let (helped, hurt, change) =
        (cause.helped, cause.hurt, plus(main.first().map_or(Number::ZERO, |it| it.change)));
    let operations =
        |all: &[Operation]| all.iter().map(|it| format!("{:+} {}", it.change, it.name)).collect();
    let details = [
        listed("other totals", others.into_iter().map(share).collect()),
        listed("after that pass", operations(&cause.after_pass)),
        listed("in the final code", operations(&cause.in_code)),
    ];
    let examples = cause.examples.iter().map(|it| {
        let [before, after] = [it.values.before, it.values.after].map(precise);
        let sentence = format!(
            "smallest {}: {} {}, {before} -> {after}",
            it.result, it.name.shader, it.name.stage
        );
        (sentence, it.diff.as_str(), it.command.as_str())
    });
    Worded {
        heading: cause.heading(),
        figures: format!(
            "{}, {helped} helped and {hurt} HURT; {} {change}",
            counted(cause.shaders, "shader"),
            cause.metric
        ),
        details: details.into_iter().flatten().chain(cause.in_common.clone()).collect(),
        examples: examples.collect(),
    }
}

fn plus(number: Number) -> String {
    format!("{}{}", if number > Number::ZERO { "+" } else { "" }, precise(number))
}

fn share(share: &Share) -> String {
    format!("{} {}", share.metric, plus(share.change))
}

fn listed(label: &str, items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| format!("{label}: {}", items.join(", ")))
}

/// The plain text that follows Mesa's formats.
pub fn render(platform: &str, causes: &Causes, totals_omit_loops: bool) -> String {
    let mut text = on_platform(platform, &headline(causes)) + "\n";
    for (index, cause) in causes.all.iter().enumerate() {
        let Worded { heading, figures, details, examples } = worded(cause);
        say!(text, "{}{heading}: {figures}", if index <= DESCRIBED { "\n" } else { "" });
        let omitted = cause.with_other_loops.iter().filter(|_| totals_omit_loops).map(share);
        let omitted =
            listed("not in the totals above, since loop counts changed", omitted.collect());
        let details = details.into_iter().filter(|_| index < DESCRIBED);
        details.chain(omitted).for_each(|line| say!(text, "  {line}"));
        for (sentence, diff, command) in examples.into_iter().filter(|_| index < DESCRIBED) {
            say!(text, "  {sentence}");
            diff.lines()
                .take(LINES_OF_DIFF)
                .chain(command.lines())
                .for_each(|line| say!(text, "    {line}"));
        }
    }
    text
}
