//! What one shader may cost, and how that is measured.

use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

/// How often a busy worker is checked against its limits.
pub const CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// The wall time and resident memory that a process may take for one job.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory: Bytes,
}

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            bytes @ ..0x10_0000 => write!(formatter, "{bytes} bytes"),
            bytes => write!(formatter, "{} MiB", bytes >> 20),
        }
    }
}

/// Counts the time spent waiting for a worker, less any for which the harness was suspended, so
/// that Ctrl-Z and `fg` do not time a shader out.
pub struct Stopwatch {
    last_read: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    /// It is read every [`CHECK_INTERVAL`], so a gap this long means that the harness did not run.
    const LONGEST_GAP: Duration = Duration::from_millis(200);

    pub fn start() -> Self {
        Self { last_read: Instant::now(), elapsed: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        let now = Instant::now();
        self.elapsed += (now - self.last_read).min(Self::LONGEST_GAP);
        self.last_read = now;
        self.elapsed
    }
}

/// Reads the peak resident memory of a process.
///
/// A limit on address space would be simpler, but compilers reserve far more than they touch, and
/// the crash that it causes cannot be told from any other. The peak also shows a spike that came
/// and went between two checks.
pub struct MemoryGauge {
    status: Option<File>,
    next_reading: Instant,
}

impl MemoryGauge {
    /// A reading costs a tenth of the harness's time for a shader, and little changes so soon.
    const TIME_BETWEEN_READINGS: Duration = Duration::from_millis(1);

    pub fn new(process_id: u32) -> Self {
        Self {
            status: File::open(format!("/proc/{process_id}/status")).ok(),
            next_reading: Instant::now(),
        }
    }

    /// Whether this system tells the memory of a process.
    pub fn works_here() -> bool {
        Self::new(std::process::id()).peak().is_some()
    }

    /// Whether the process has ever held more than `limit`.
    pub fn has_passed(&mut self, limit: Bytes) -> bool {
        let now = Instant::now();
        if now < self.next_reading {
            return false;
        }
        self.next_reading = now + Self::TIME_BETWEEN_READINGS;
        self.peak().is_some_and(|peak| peak > limit)
    }

    /// Gives nothing once the process has ended.
    fn peak(&self) -> Option<Bytes> {
        const FIELD: &[u8] = b"\nVmHWM:";
        let mut status = [0; 8192];
        let length = self.status.as_ref()?.read_at(&mut status, 0).ok()?;
        let start = memchr::memmem::find(&status[..length], FIELD)? + FIELD.len();
        let (kibibytes, _) = str::from_utf8(&status[start..length]).ok()?.split_once("kB")?;
        Some(Bytes(kibibytes.trim().parse::<u64>().ok()? << 10))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_spike_is_seen_after_it_is_over() {
        drop(std::hint::black_box(vec![1_u8; 80 << 20]));
        let has_passed = |limit| MemoryGauge::new(std::process::id()).has_passed(Bytes(limit));
        assert!(has_passed(70 << 20));
        assert!(!has_passed(1 << 30));
    }
}
