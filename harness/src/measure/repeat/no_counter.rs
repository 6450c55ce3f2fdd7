//! Stands for `counter.rs` on a system other than Linux, where instructions are not counted.

pub enum InstructionCounter {}

impl InstructionCounter {
    pub fn of_new_children() -> Option<Self> {
        None
    }

    pub fn restart(&mut self) {
        match *self {}
    }

    pub fn read(&mut self) -> Option<u64> {
        match *self {}
    }
}
