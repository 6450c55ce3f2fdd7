//! Counts the instructions that a thread's child processes retire, with Linux's `perf_event_open`.
//!
//! The count barely depends on what else the machine does. It is taken from outside, so it needs
//! nothing of a worker, and covers all of its threads.

use perf_event::events::{Event, Hardware};
use perf_event::{Builder, CountAndTime, Counter};

pub struct InstructionCounter {
    counter: Counter,
    start: Option<CountAndTime>,
}

impl InstructionCounter {
    /// Counts in user space, for each program that this thread starts from now on. There is none if
    /// the kernel refuses, as it does in most virtual machines and containers.
    pub fn of_new_children() -> Option<Self> {
        Self::of_event(Hardware::INSTRUCTIONS)
    }

    fn of_event(event: impl Event) -> Option<Self> {
        // It stays off in this thread, which never calls `exec`.
        let counter = Builder::new(event).inherit(true).enable_on_exec(true).build().ok()?;
        Some(Self { counter, start: None })
    }

    pub fn restart(&mut self) {
        self.start = self.counter.read_count_and_time().ok();
    }

    /// The count since the restart, unless the kernel lent the hardware to another counter meanwhile.
    pub fn read(&mut self) -> Option<u64> {
        let (start, end) = (self.start.take()?, self.counter.read_count_and_time().ok()?);
        let missed =
            |reading: &CountAndTime| reading.time_enabled.saturating_sub(reading.time_running);
        (missed(&start) == missed(&end)).then(|| end.count - start.count)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use perf_event::events::Software;

    use super::*;

    /// Page faults stand in for instructions, which a virtual machine cannot count.
    #[test]
    #[ignore = "needs perf_event_open"]
    fn it_counts_what_a_running_child_does_and_not_what_this_thread_does() {
        let mut counter = InstructionCounter::of_event(Software::PAGE_FAULTS).unwrap();
        let script = "echo; read -r _; text=$(printf %4000000s x); echo; read -r _";
        let mut child = Command::new("sh")
            .args(["-c", script])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next();
        counter.restart();
        std::hint::black_box(vec![1_u8; 64 << 20]);
        let while_idle = counter.read().unwrap();
        counter.restart();
        child.stdin.as_ref().unwrap().write_all(b"\n").unwrap();
        lines.next();
        let while_busy = counter.read().unwrap();
        child.wait().unwrap();
        assert!(while_idle < 10 && while_busy > 100, "{while_idle} and {while_busy}");
    }
}
