//! Tries a list of edits, many at once and then in ever smaller groups, as C-Reduce does (Regehr and
//! others, 2012).

use anyhow::Result;

/// What came of a candidate.
pub enum Verdict<S> {
    /// The candidate shows the problem. The value may be a tidied form of the candidate.
    Accepted(S),
    Refused,
    OutOfTime,
}

/// How many edits are tried at once.
#[derive(Clone, Copy)]
pub enum Groups {
    /// All, then halves, then quarters, down to one.
    Halving,
    /// One, for edits that seldom succeed together.
    Single,
}

/// A shader that is being shrunk. Its judge must accept only smaller ones, or a pass may never end.
pub struct Shrinker<'a, S> {
    pub shader: S,
    judge: &'a mut dyn FnMut(S) -> Result<Verdict<S>>,
    is_out_of_time: bool,
}

impl<'a, S> Shrinker<'a, S> {
    pub fn new(shader: S, judge: &'a mut dyn FnMut(S) -> Result<Verdict<S>>) -> Self {
        Self { shader, judge, is_out_of_time: false }
    }

    /// Goes from the last edit that `list` gives to the first, since code depends on what comes
    /// before it. Tells whether any was kept.
    pub fn run<E>(
        &mut self,
        list: impl Fn(&S) -> Vec<E>,
        apply: impl Fn(&S, &[E]) -> S,
        groups: Groups,
    ) -> Result<bool> {
        if self.is_out_of_time {
            return Ok(false);
        }
        let (mut edits, mut kept_any) = (list(&self.shader), false);
        let mut size = if let Groups::Halving = groups { edits.len() } else { 1 };
        while size > 0 {
            let mut end = edits.len();
            while end > 0 && !self.is_out_of_time {
                let start = end.saturating_sub(size);
                match (self.judge)(apply(&self.shader, &edits[start..end]))? {
                    Verdict::Accepted(smaller) => {
                        (edits, self.shader, kept_any) = (list(&smaller), smaller, true)
                    }
                    Verdict::Refused => {}
                    Verdict::OutOfTime => self.is_out_of_time = true,
                }
                end = start.min(edits.len());
            }
            size = if size == 1 { 0 } else { size.min(edits.len()).div_ceil(2) };
        }
        Ok(kept_any)
    }
}
