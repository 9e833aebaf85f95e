//! Ctrl-C ends the program as it always would, but takes the temporary files with it.

use shbake::write::abandon_outputs;

/// Without a thread to spare, an interrupt only leaves a temporary file.
#[cfg(unix)]
pub fn clean_up_on_interrupt() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // `nohup` and a script's `&` ask for a signal to be ignored.
    let is_ignored = |signal: i32| {
        // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction == libc::SIG_IGN
        }
    };
    let wanted = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new([0; 0]) else { return };
    let handle = signals.handle();
    let watcher = std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            abandon_outputs();
            // Make and the shell stop only for a program that died of the signal.
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
    if watcher.is_ok() {
        wanted.for_each(|signal| drop(handle.add_signal(signal)));
    }
}

#[cfg(windows)]
pub fn clean_up_on_interrupt() {
    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
    let end = || {
        abandon_outputs();
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed());
    };
    ctrlc::set_handler(end).ok();
}
