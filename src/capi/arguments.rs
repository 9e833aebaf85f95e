//! From C's pointers to Rust's values. NULL is always caught here.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::str::FromStr;

use super::status::guard;
use crate::{Error, Result};

/// Far past any struct to come, so that a `size` that was never set is noticed.
const LARGEST_STRUCT: usize = 4096;

/// A `const char *` that is NULL or ends with a NUL, as the header's rules demand.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: only a C caller makes one that is not NULL, and it promises the NUL.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<&str>> {
        let text = self.bytes().map(str::from_utf8).transpose();
        text.map_err(|_| Error::invalid(format!("`{name}` is not UTF-8; convert it first")))
    }

    pub(super) fn parse<T: FromStr<Err = Error>>(&self, name: &str) -> Result<Option<T>> {
        self.get(name)?.map(str::parse).transpose()
    }
}

pub(super) fn required<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| Error::invalid(format!("`{name}` is NULL; pass a valid pointer")))
}

/// A struct that starts with its size.
pub(super) trait Growable: Sized {
    /// In the first header that had it.
    const FIRST_SIZE: usize = size_of::<Self>();
}

pub(super) fn check_size<T: Growable>(size: usize, name: &str) -> Result<()> {
    if (T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size) && size.is_multiple_of(size_of::<usize>()) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "`{name}` has a size of {size}; set its `size` to the sizeof its struct"
    )))
}

/// Reads a struct that an older or a newer header may have laid out. NULL gives all zeros.
///
/// # Safety
/// `T` starts with its size as a `usize`, and any bytes are valid for it. `given` is NULL or points
/// to as many bytes as it says.
pub(super) unsafe fn growable<T: Growable>(given: *const T, name: &str) -> Result<T> {
    let mut known = MaybeUninit::<T>::zeroed();
    if !given.is_null() {
        // SAFETY: the struct starts with its size.
        let size = unsafe { given.cast::<usize>().read() };
        check_size::<T>(size, name)?;
        let shared = size.min(size_of::<T>());
        // SAFETY: the caller's struct has `size` bytes, and both have the first `shared`.
        let newer = unsafe {
            given.cast::<u8>().copy_to_nonoverlapping(known.as_mut_ptr().cast(), shared);
            std::slice::from_raw_parts(given.cast::<u8>().add(shared), size - shared)
        };
        if newer.iter().any(|&byte| byte != 0) {
            return Err(Error::invalid(format!(
                "`{name}` sets a member that shbake {} does not know; link a newer library",
                env!("CARGO_PKG_VERSION")
            )));
        }
    }
    // SAFETY: any bytes are valid for `T`.
    Ok(unsafe { known.assume_init() })
}

/// # Safety
/// `start` is NULL, or points to `length` items that nothing changes for `'a`.
pub(super) unsafe fn items<'a, T>(start: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    if length == 0 {
        return Ok(&[]);
    }
    required((!start.is_null()).then_some(()), name)?;
    if !start.is_aligned() || length > isize::MAX as usize / size_of::<T>() {
        return Err(Error::invalid(format!("`{name}` is misaligned or longer than memory")));
    }
    // SAFETY: by the checks above and the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(start, length) })
}

/// Reports the number of items, and copies them unless `out` is NULL.
///
/// # Safety
/// `out` is NULL or has room for `capacity` items. `length` is NULL or can be written.
pub(super) unsafe fn copy_out<T: Copy>(
    items: &[T],
    out: *mut T,
    capacity: usize,
    length: *mut usize,
) -> Result<()> {
    if !length.is_null() {
        // SAFETY: the caller's promise.
        unsafe { length.write(items.len()) };
    } else if out.is_null() {
        return Err(Error::invalid("`out` and `length` are both NULL; pass at least one"));
    }
    if out.is_null() {
        return Ok(());
    }
    if capacity < items.len() {
        let needed = items.len();
        return Err(Error::invalid(format!("the capacity is {capacity}; make room for {needed}")));
    }
    // SAFETY: there is room.
    unsafe { out.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(())
}

/// Gives C a new object, or NULL on a failure.
pub(super) fn hand_over<T>(
    out: Option<&mut *mut T>,
    make: impl FnOnce() -> Result<T>,
) -> super::status::ShbakeStatus {
    guard(|| {
        let out = required(out, "out")?;
        *out = std::ptr::null_mut();
        *out = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

pub(super) fn free<T>(object: Option<Box<T>>) {
    guard(|| {
        drop(object);
        Ok(())
    });
}
