//! A Vulkan driver that passes everything on to a real one, until the function `FAILING_CALL` has
//! been called `GOOD_CALLS` times. From then on it reports a lost device. `vkCreateDevice` fails at
//! once, and `vkCmdDispatch` drops the rest of one command buffer's work without a word, as Metal does
//! after a timeout.
//!
//! `lost_device.rs` compiles this file on its own, as a shared library.

use std::env;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

type Handle = *const c_void;
type Lookup = unsafe extern "C" fn(Handle, *const c_char) -> Handle;
/// The calls that can be made to fail take at most four integers or pointers.
type Call = unsafe extern "C" fn(usize, usize, usize, usize) -> i32;

const VK_ERROR_DEVICE_LOST: i32 = -4;
const RTLD_NOW: c_int = 2;

static DEVICE_LOOKUP: OnceLock<Lookup> = OnceLock::new();
static REAL_CALL: OnceLock<Call> = OnceLock::new();
static WAIT_FOR_QUEUE: OnceLock<Call> = OnceLock::new();
static DROPPED_BUFFER: AtomicUsize = AtomicUsize::new(0);
static CALLS: AtomicU32 = AtomicU32::new(0);

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Handle;
    fn dlsym(library: Handle, name: *const c_char) -> Handle;
}

unsafe fn real(name: &CStr) -> Handle {
    let path = CString::new(env!("REAL_DRIVER")).unwrap();
    unsafe { dlsym(dlopen(path.as_ptr(), RTLD_NOW), name.as_ptr()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> i32 {
    unsafe {
        let negotiate: unsafe extern "C" fn(*mut u32) -> i32 = transmute(real(c"vk_icdNegotiateLoaderICDInterfaceVersion"));
        negotiate(version)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdGetInstanceProcAddr(instance: Handle, name: *const c_char) -> Handle {
    unsafe {
        let lookup: Lookup = transmute(real(c"vk_icdGetInstanceProcAddr"));
        let function = lookup(instance, name);
        if CStr::from_ptr(name) == c"vkCreateDevice" && env::var("FAILING_CALL").unwrap() == "vkCreateDevice" {
            return no_device as Handle;
        }
        if function.is_null() || CStr::from_ptr(name) != c"vkGetDeviceProcAddr" {
            return function;
        }
        DEVICE_LOOKUP.get_or_init(|| transmute(function));
        device_lookup as Handle
    }
}

unsafe extern "C" fn device_lookup(device: Handle, name: *const c_char) -> Handle {
    unsafe {
        let function = DEVICE_LOOKUP.wait()(device, name);
        let failing = env::var("FAILING_CALL").unwrap();
        if function.is_null() || CStr::from_ptr(name).to_string_lossy().trim_end_matches("KHR") != failing {
            return function;
        }
        REAL_CALL.get_or_init(|| transmute(function));
        if failing == "vkQueueSubmit" {
            WAIT_FOR_QUEUE.get_or_init(|| transmute(DEVICE_LOOKUP.wait()(device, c"vkQueueWaitIdle".as_ptr())));
        }
        if failing == "vkCmdDispatch" { dropping_dispatch as Handle } else { failing_call as Handle }
    }
}

unsafe extern "C" fn no_device(_: usize, _: usize, _: usize, _: usize) -> i32 {
    eprintln!("driver: lost");
    VK_ERROR_DEVICE_LOST
}

unsafe extern "C" fn dropping_dispatch(buffer: usize, x: usize, y: usize, z: usize) -> i32 {
    if CALLS.fetch_add(1, Ordering::Relaxed) == env::var("GOOD_CALLS").unwrap().parse().unwrap() {
        eprintln!("driver: lost");
        DROPPED_BUFFER.store(buffer, Ordering::Relaxed);
    }
    if DROPPED_BUFFER.load(Ordering::Relaxed) == buffer { 0 } else { unsafe { REAL_CALL.wait()(buffer, x, y, z) } }
}

unsafe extern "C" fn failing_call(a: usize, b: usize, c: usize, d: usize) -> i32 {
    // The real call still runs, so that the real driver can be shut down.
    let result = unsafe { REAL_CALL.wait()(a, b, c, d) };
    if CALLS.fetch_add(1, Ordering::Relaxed) < env::var("GOOD_CALLS").unwrap().parse().unwrap() {
        return result;
    }
    // A lost device runs nothing more, so its caller may free what the commands use.
    if let Some(wait) = WAIT_FOR_QUEUE.get() {
        unsafe { wait(a, 0, 0, 0) };
    }
    eprintln!("driver: lost");
    VK_ERROR_DEVICE_LOST
}
