//! Takes what a driver prints into a file, which is where it puts its disassembly.
#![expect(unsafe_code, reason = "drivers print through C's streams")]

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::stdio::{dup2_stderr, dup2_stdout};
use shaderstat_common::protocol::JOB_MARK;

/// The file, and the real standard output and standard error.
static FILES: OnceLock<(File, [OwnedFd; 2])> = OnceLock::new();
static IS_CAPTURING: AtomicBool = AtomicBool::new(false);

/// Does the work, and gives what it printed too.
pub fn capturing<T>(work: impl FnOnce() -> T) -> io::Result<(T, Vec<u8>)> {
    if FILES.get().is_none() {
        let real = [
            io::stdout().as_fd().try_clone_to_owned()?,
            io::stderr().as_fd().try_clone_to_owned()?,
        ];
        let _ = FILES.set((tempfile::tempfile()?, real));
        buffer_c_streams(libc::_IOLBF);
    }
    let (file, [stdout, stderr]) = FILES.get().expect("it was just set");
    file.set_len(0).and_then(|()| { file }.rewind())?;
    redirect(file.as_fd(), file.as_fd(), true)?;
    let result = work();
    let mut printed = vec![0; position()];
    redirect(stdout.as_fd(), stderr.as_fd(), false)?;
    file.read_exact_at(&mut printed, 0)?;
    Ok((result, printed))
}

/// How many bytes the work under [`capturing`] has printed so far.
pub fn position() -> usize {
    let Some((file, _)) = FILES.get().filter(|_| IS_CAPTURING.load(Relaxed)) else { return 0 };
    flush_c_streams();
    { file }.stream_position().unwrap_or(0) as usize
}

/// Adds text to what the work under [`capturing`] has printed.
pub fn print(text: &str) {
    if let Some((file, _)) = FILES.get().filter(|_| IS_CAPTURING.load(Relaxed)) {
        let _ = { file }.write_all(text.as_bytes());
    }
}

/// Passes on the end of what was captured, which has the text of a failed assertion.
pub fn release_after_crash() {
    const LAST_BYTES: u64 = 1 << 19;
    let Some((file, [_, stderr])) = FILES.get().filter(|_| IS_CAPTURING.load(Relaxed)) else {
        return;
    };
    let (mut at, mut block) =
        ({ file }.stream_position().unwrap_or(0).saturating_sub(LAST_BYTES), [0; 4096]);
    let _ = dup2_stderr(stderr);
    while let Ok(count @ 1..) = file.read_at(&mut block, at) {
        at += rustix::io::write(stderr, &block[..count]).unwrap_or(count) as u64;
    }
}

/// Shows a reader of standard output where the driver's own shaders end.
pub fn mark_job() {
    // A trace has millions of lines.
    buffer_c_streams(libc::_IOFBF);
    let _ = writeln!(io::stdout(), "\n{JOB_MARK}");
}

fn redirect(stdout: BorrowedFd, stderr: BorrowedFd, is_capturing: bool) -> io::Result<()> {
    flush_c_streams();
    IS_CAPTURING.store(is_capturing, Relaxed);
    Ok(dup2_stdout(stdout).and_then(|()| dup2_stderr(stderr))?)
}

unsafe extern "C" {
    #[link_name = "stdout"]
    static C_STDOUT: *mut libc::FILE;
    #[link_name = "stderr"]
    static C_STDERR: *mut libc::FILE;
}

/// Line by line, the two streams do not cut into each other's lines, and need no system call for each word.
fn buffer_c_streams(mode: libc::c_int) {
    flush_c_streams();
    // SAFETY: both streams are open, and each buffer is leaked.
    for stream in unsafe { [C_STDOUT, C_STDERR] } {
        let buffer = vec![0; 1 << 16].leak();
        unsafe { libc::setvbuf(stream, buffer.as_mut_ptr(), mode, buffer.len()) };
    }
}

fn flush_c_streams() {
    // SAFETY: null stands for every open stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
