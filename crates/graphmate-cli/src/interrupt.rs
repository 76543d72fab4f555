//! Leaves no temporary file behind on Ctrl-C, or when the terminal closes.

use std::{fs, io, process, thread};

use graphmate::io::discard_unfinished_outputs;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Starts a thread that waits for a signal, cleans up, and then dies of that signal, as a shell expects.
/// A signal that the program was started to ignore stays ignored.
pub(crate) fn clean_up_on_signal() -> io::Result<()> {
    // Where the system does not tell what is ignored, SIGHUP is left alone, since `nohup` relies on that.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let mut signals = Signals::new(
        [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0),
    )?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            discard_unfinished_outputs(|| {
                emulate_default_handler(signal).ok();
                process::exit(128 + signal);
            });
        }
    })?;
    Ok(())
}

/// A bit for each signal that is ignored, as Linux tells it. The portable way needs `unsafe`.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
}
