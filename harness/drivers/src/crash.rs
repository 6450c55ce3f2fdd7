//! Prints the frames of a crash, for the harness to name.
//!
//! The heap may be damaged by then, so nothing here allocates.
#![expect(unsafe_code, reason = "signals and backtraces are C interfaces")]

use std::ffi::{CStr, c_int, c_void};
use std::io::{Cursor, Write};
use std::{mem, ptr};

use shaderstat_common::text::FRAME_MARK;

use crate::capture;

const SIGNALS: [c_int; 5] =
    [libc::SIGSEGV, libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGILL];
const MOST_FRAMES: usize = 24;
/// The unwinder needs more room than the stack that Rust sets aside for signals.
const STACK_BYTES: usize = 256 << 10;

/// Has this process print its frames if it crashes.
pub fn report_crashes() {
    let stack = vec![0_u8; STACK_BYTES].leak();
    // SAFETY: the stack is never freed, and the handler has the signature that these flags ask for.
    unsafe {
        // The first call loads the unwinder, which the handler could not do safely.
        libc::backtrace([ptr::null_mut()].as_mut_ptr(), 1);
        let stack =
            libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: STACK_BYTES };
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER;
        for signal in SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

extern "C" fn handle(signal: c_int) {
    capture::release_after_crash();
    let mut frames = [ptr::null_mut::<c_void>(); MOST_FRAMES];
    // SAFETY: each call is given a buffer with its size, and `dladdr` gives a C string or fails.
    unsafe {
        let count = libc::backtrace(frames.as_mut_ptr(), MOST_FRAMES as c_int) as usize;
        // The first two are this handler and its trampoline. Then comes the instruction at fault, and
        // after it addresses to return to, each just past its call.
        for (depth, &frame) in frames[..count].iter().skip(2).enumerate() {
            let mut found: libc::Dl_info = mem::zeroed();
            if libc::dladdr(frame, &mut found) == 0 || found.dli_fname.is_null() {
                continue;
            }
            let offset = frame.addr() - found.dli_fbase.addr() - depth.min(1);
            let (library, mut line) = (CStr::from_ptr(found.dli_fname), Cursor::new([0; 4200]));
            let _ = writeln!(line, "\n{FRAME_MARK}{offset:x} {}", library.to_str().unwrap_or("?"));
            libc::write(
                libc::STDERR_FILENO,
                line.get_ref().as_ptr().cast(),
                line.position() as usize,
            );
        }
        libc::raise(signal);
    }
}
