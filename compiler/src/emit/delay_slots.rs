//! Thread switches, branches and the thread's end take effect some words after they are signalled.
//!
//! Each is signalled as early as the words before it allow, so that those fill its delay slots.
//! Final code shows it where it takes effect. Every function here is given the words since the
//! block's start or the last switch, and returns how many more words must pass before the effect.

use super::word::{Format, Word};
use crate::ir::Place;
use crate::target::{DelaySlots, Signals};

/// The words still to come if the signal goes on the earliest word that starts a `valid` sequence.
fn remaining(
    format: &Format,
    words: &[Word],
    slots: usize,
    valid: impl Fn(&[Word]) -> bool,
) -> usize {
    let serves = |&count: &usize| {
        let sequence = &words[words.len() - count..];
        format.can_signal(&sequence[0], Signals::SWITCH) && valid(sequence)
    };
    slots + 1 - (1..=words.len().min(slots + 1)).rfind(serves).unwrap_or(0)
}

/// A varying's constant term arrives late, so a slot may not load one. A shader's last switch is
/// signalled in two words running.
pub fn switch(format: &Format, words: &[Word], slots: DelaySlots, is_last: bool) -> usize {
    remaining(format, words, slots.switch, |sequence| {
        let repeats = |second| format.can_signal(second, Signals::SWITCH);
        sequence[1..].iter().all(|word| !word.signals.contains(Signals::VARYING))
            && (!is_last || sequence.get(1).is_none_or(repeats))
    })
}

/// The next thread already owns the register file, the uniform stream and vertex memory.
pub fn thread_end(format: &Format, words: &[Word], slots: DelaySlots) -> usize {
    remaining(format, words, slots.switch, |sequence| {
        let is_barred = |word: &Word| {
            word.signals.intersects(Signals::VARYING | Signals::VERTEX)
                || word.writes(|dest| dest.index() < format.file_size)
        };
        !sequence.iter().any(is_barred)
            && !sequence[1..].iter().any(|word| word.signals.intersects(Signals::READS_STREAM))
    })
}

/// A branch is a word of its own. It moves the uniform stream, so it cannot pass a read of that,
/// nor a write of its condition.
pub fn branch(words: &[Word], slots: DelaySlots, condition: Option<usize>) -> usize {
    let can_pass = |word: &&Word| {
        !word.signals.intersects(Signals::READS_STREAM | Signals::VARYING)
            && !word.writes(|dest| Some(dest.index()) == condition)
    };
    slots.branch - words.iter().rev().take(slots.branch).take_while(can_pass).count()
}
