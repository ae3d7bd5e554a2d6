//! Throws into another thread, which since JDK 20 only the JVM Tool Interface can do.

use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;

use jni::JavaVM;
use jni::sys::{JNI_OK, jint, jobject};

const JVMTI_VERSION_1_2: jint = 0x3001_0200;
/// Positions in the table of functions, which the specification numbers from 1.
const STOP_THREAD: usize = 7 - 1;
const ADD_CAPABILITIES: usize = 142 - 1;
/// The 11th of the 128 one-bit fields of `jvmtiCapabilities`.
const CAN_SIGNAL_THREAD: [u32; 4] = [1 << 10, 0, 0, 0];

type Environment = *mut *const *const c_void;

/// The address of an environment that has the capability. It is valid on every thread, for good.
static TOOL: OnceLock<Option<usize>> = OnceLock::new();

/// False when this JVM does not offer it.
///
/// # Safety
///
/// The caller's thread must be attached, and the references must be its live ones to a `Thread` and a `Throwable`.
pub(super) unsafe fn throw_in(vm: &JavaVM, thread: jobject, throwable: jobject) -> bool {
    type StopThread = unsafe extern "system" fn(Environment, jobject, jobject) -> jint;
    let Some(tool) = TOOL.get_or_init(|| acquire(vm)).map(|address| address as Environment) else { return false };
    // SAFETY: the table has that function at that position, and the caller vouches for the arguments.
    unsafe { std::mem::transmute::<*const c_void, StopThread>(*(*tool).add(STOP_THREAD))(tool, thread, throwable) == 0 }
}

fn acquire(vm: &JavaVM) -> Option<usize> {
    type AddCapabilities = unsafe extern "system" fn(Environment, *const [u32; 4]) -> jint;
    let (raw, mut tool) = (vm.get_raw(), ptr::null_mut());
    // SAFETY: the JVM is never destroyed. On success it gives a JVMTI environment, whose table has that function.
    unsafe {
        if ((**raw).v1_2.GetEnv)(raw, &mut tool, JVMTI_VERSION_1_2) != JNI_OK {
            return None;
        }
        let tool: Environment = tool.cast();
        let add = std::mem::transmute::<*const c_void, AddCapabilities>(*(*tool).add(ADD_CAPABILITIES));
        (add(tool, &CAN_SIGNAL_THREAD) == 0).then_some(tool as usize)
    }
}
