//! What `--verify` found.

use serde::{Deserialize, Serialize};
use std::{fmt, ops};

/// What `--verify` found. Each row for which the compiler made code is in one of the three counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verified {
    /// The rows whose code does what the shader says.
    pub checked: usize,
    /// The rows that could not be checked.
    pub not_checked: usize,
    /// The rows whose code is wrong.
    pub miscompiled: usize,
    /// The blocks of all those rows.
    pub blocks: u64,
    /// The blocks that the checks executed.
    pub blocks_executed: u64,
}

impl ops::Add for Verified {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            checked: self.checked.saturating_add(other.checked),
            not_checked: self.not_checked.saturating_add(other.not_checked),
            miscompiled: self.miscompiled.saturating_add(other.miscompiled),
            blocks: self.blocks.saturating_add(other.blocks),
            blocks_executed: self.blocks_executed.saturating_add(other.blocks_executed),
        }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { checked, not_checked, miscompiled, blocks, blocks_executed } = self;
        // Rounded down, so that 100% means every block.
        let percent = blocks_executed.saturating_mul(100).checked_div(*blocks).unwrap_or(0);
        write!(
            formatter,
            "{checked} checked, {not_checked} not checked, {miscompiled} miscompiled; \
             {percent}% of blocks executed"
        )
    }
}
