//! Errors and panics, as a status and a message for each thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};

use crate::{ErrorKind, Result};

/// How a call ended. Later versions may add failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum ShbakeStatus {
    /// Success.
    Ok = 0,
    /// A file could not be opened or read.
    Io = 1,
    /// A file is empty, truncated or damaged.
    Corrupt = 2,
    /// A file's format, or a feature of it, cannot be read.
    Unsupported = 3,
    /// An input is past a documented limit.
    TooLarge = 4,
    /// An image's shape fits no layout, or a cube's faces are missing or do not match.
    Layout = 5,
    /// An input can be read in several ways, and an option has to choose one.
    Ambiguous = 6,
    /// Texels or the result are NaN or infinite.
    NotFinite = 7,
    /// An argument is NULL or out of range, or options cannot work together.
    InvalidArgument = 8,
    /// There is no suitable GPU, or it failed.
    Device = 9,
    /// A fault in shbake itself.
    Internal = 10,
    /// The job was stopped by shbake_cancel.
    Cancelled = 11,
}

impl From<ErrorKind> for ShbakeStatus {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Io => Self::Io,
            ErrorKind::Corrupt => Self::Corrupt,
            ErrorKind::Unsupported => Self::Unsupported,
            ErrorKind::TooLarge => Self::TooLarge,
            ErrorKind::Layout => Self::Layout,
            ErrorKind::Ambiguous => Self::Ambiguous,
            ErrorKind::NotFinite => Self::NotFinite,
            ErrorKind::InvalidArgument => Self::InvalidArgument,
            ErrorKind::Device => Self::Device,
            ErrorKind::Cancelled => Self::Cancelled,
            // Nothing in the C API denies a warning.
            ErrorKind::DeniedWarning => Self::Internal,
        }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, or "" before any did. The text stays valid until
/// another call fails on the thread.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_last_error() -> *const c_char {
    // A destructor may call this while its thread ends, when the message is gone.
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function.
pub(super) fn guard(body: impl FnOnce() -> Result<()>) -> ShbakeStatus {
    let (status, message) = match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return ShbakeStatus::Ok,
        Ok(Err(error)) => (error.kind().into(), error.to_string()),
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(panic.downcast_ref().copied()).unwrap_or("no cause was given");
            (ShbakeStatus::Internal, format!("shbake failed: {cause}; please report this"))
        }
    };
    LAST_ERROR.try_with(|last| last.replace(c_text(&message))).ok();
    status
}

/// Messages quote files, which may hold a NUL.
pub(super) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

pub(super) fn c_warnings(warnings: &[crate::Warning]) -> Vec<CString> {
    warnings.iter().map(|warning| c_text(&warning.to_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> String {
        LAST_ERROR.with_borrow(|message| message.to_string_lossy().into_owned())
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!("a plain cause")), ShbakeStatus::Internal);
        assert!(last_error().contains("a plain cause"));
        assert_eq!(guard(|| panic!("cause{}", std::hint::black_box('\0'))), ShbakeStatus::Internal);
        assert!(last_error().contains("cause\\0"));
        assert_eq!(std::thread::spawn(last_error).join().unwrap(), "");
    }
}
