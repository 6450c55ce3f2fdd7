//! Shows that a long build goes on, where no bar is drawn.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Calls a function at intervals, until it is dropped.
pub(super) struct Heartbeat(Option<(Sender<()>, JoinHandle<()>)>);

impl Heartbeat {
    /// `beat` is given the time since the start.
    pub fn start(interval: Duration, mut beat: impl FnMut(Duration) + Send + 'static) -> Self {
        let ((stop, stopped), start) = (mpsc::channel(), Instant::now());
        let thread = thread::spawn(move || {
            while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                beat(start.elapsed());
            }
        });
        Self(Some((stop, thread)))
    }
}

impl Drop for Heartbeat {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_beats_until_it_is_dropped_and_does_not_wait_for_the_next_beat() {
        for (interval, count) in [(Duration::from_millis(1), 3), (Duration::MAX, 0)] {
            let (sender, beats) = mpsc::channel();
            let heartbeat = Heartbeat::start(interval, move |time| sender.send(time).unwrap());
            assert_eq!(beats.iter().take(count).count(), count);
            drop(heartbeat);
            beats.try_iter().for_each(drop);
            assert_eq!(beats.try_recv(), Err(mpsc::TryRecvError::Disconnected));
        }
    }
}
