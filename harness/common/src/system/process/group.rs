//! A process group that cannot outlive the harness.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// A child process and whatever it starts. Dropping the group kills them all.
///
/// Its leader is a shell that waits on a pipe from the harness, then kills the group. The system
/// closes that pipe however the harness ends, so Ctrl-C and `kill -9` need no signal handler, and
/// a hung worker need not cooperate.
pub struct ProcessGroup {
    leader: Child,
}

impl ProcessGroup {
    pub fn new() -> io::Result<Self> {
        // A group with a stopped member is sent SIGHUP when the harness ends.
        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP; read line; kill -s KILL 0"])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { leader })
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.id().as_raw_pid()).spawn()
    }

    pub fn kill(&self) {
        // The leader is not reaped before `drop`, so the id cannot have passed to a stranger.
        let _ = kill_process_group(self.id(), Signal::KILL);
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.leader)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
        let _ = self.leader.wait();
    }
}
