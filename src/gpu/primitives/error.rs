//! Misuse of a primitive, as a value to match on.

use std::fmt;

use crate::gpu::queue::DeviceFault;
use crate::{ErrorKind, Setting, message};

/// Why a primitive could not be made or recorded. `buffer` is the name of the argument at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrimitiveError {
    /// A slice is too short for the count.
    #[non_exhaustive]
    BufferTooShort {
        /// The argument.
        buffer: &'static str,
        /// The bytes that the count takes.
        needed: u64,
        /// The slice's length in bytes.
        size: u64,
    },
    /// A buffer was made without `BufferUsages::STORAGE`.
    #[non_exhaustive]
    MissingUsage {
        /// The argument.
        buffer: &'static str,
    },
    /// A slice starts at an offset that cannot be bound.
    #[non_exhaustive]
    Misaligned {
        /// The argument.
        buffer: &'static str,
        /// The bytes that the offset must be a multiple of.
        alignment: u64,
    },
    /// Two arguments that need buffers of their own are slices of one.
    #[non_exhaustive]
    SharedBuffer {
        /// The arguments.
        buffers: [&'static str; 2],
    },
    /// A count or a size is past a limit of the primitive or of the device.
    #[non_exhaustive]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// What the call needs.
        needed: u64,
        /// The limit.
        limit: u64,
    },
    /// A sort's bit range is reversed or ends past bit 32.
    #[non_exhaustive]
    BitRange {
        /// The first bit.
        start: u32,
        /// The bit after the last.
        end: u32,
    },
    /// WGSL did not compile. This holds the compiler's message.
    Shader(String),
    /// The device ran out of memory or failed. This holds wgpu's message.
    Device(String),
}

impl PrimitiveError {
    pub(crate) fn check_limit(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed > limit { Err(Self::TooLarge { what, needed, limit }) } else { Ok(()) }
    }
}

impl fmt::Display for PrimitiveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooShort { buffer, needed, size } => write!(
                f,
                "`{buffer}` has {size} bytes and needs {needed}; pass a longer slice or a lower \
                 count"
            ),
            Self::MissingUsage { buffer } => {
                write!(f, "`{buffer}` cannot be bound; create it with BufferUsages::STORAGE")
            }
            Self::Misaligned { buffer, alignment } => {
                write!(f, "`{buffer}` cannot be bound; start it at a multiple of {alignment} bytes")
            }
            Self::SharedBuffer { buffers: [first, second] } => {
                write!(f, "`{first}` and `{second}` are in one buffer; give each its own")
            }
            Self::TooLarge { what, needed, limit } => write!(
                f,
                "{what}: {needed} is past the limit of {limit}; split the work or, for a limit of \
                 the device, request a higher one"
            ),
            Self::BitRange { start, end } => {
                write!(f, "cannot sort by bits {start}..{end}; choose a range within 0..32")
            }
            Self::Shader(message) => write!(f, "the WGSL does not compile: {message}"),
            Self::Device(message) => write!(f, "the GPU failed: {message}"),
        }
    }
}

impl std::error::Error for PrimitiveError {}

impl From<DeviceFault> for PrimitiveError {
    fn from(fault: DeviceFault) -> Self {
        Self::Device(fault.to_string())
    }
}

impl From<PrimitiveError> for crate::Error {
    fn from(error: PrimitiveError) -> Self {
        let kind = match error {
            PrimitiveError::TooLarge { .. } => ErrorKind::TooLarge,
            PrimitiveError::Shader(_) | PrimitiveError::Device(_) => ErrorKind::Device,
            _ => ErrorKind::InvalidArgument,
        };
        let mut message = message!("{error}");
        if matches!(error, PrimitiveError::Device(_)) {
            message = message!(message, "; try again, or use ", Setting::Device.to(["cpu"]));
        }
        Self::new(kind, message).caused_by(error)
    }
}
