//! The one way onto the JVM: attach the thread, and run a closure in a local frame.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{OnceLock, mpsc};

use jni::{Env, JavaVM, sys};

use super::{Pool, process, unavailable};
use crate::error::{Error, ErrorKind, Result};

const LOCAL_REFERENCES: usize = 32;

/// Takes the main thread's calls, since attaching that one would shrink its stack.
static STAND_IN: Pool = Pool::new("sunda-main", 1);
/// Attached from the start and for good. On a full heap no other thread can attach, not even to free the memory.
static RESERVE: Pool = Pool::permanent("sunda-reserve");

/// Runs `work` on this thread, unless that is the main one. `work` must leave no Java exception pending.
pub(super) fn with_env<T: Send>(vm: &JavaVM, work: impl FnOnce(&mut Env) -> Result<T> + Send) -> Result<T> {
    process::require_unforked()?;
    if process::is_main_thread() { hop(&STAND_IN, || run_here(vm, work))? } else { run_here(vm, work) }
}

/// As [`with_env`], on the reserve thread.
pub(super) fn with_reserve_env<T: Send>(vm: &JavaVM, work: impl FnOnce(&mut Env) -> Result<T> + Send) -> Result<T> {
    process::require_unforked()?;
    hop(&RESERVE, || run_here(vm, work))?
}

/// Names this thread to Java, for as long as it lives.
pub(super) fn thread_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    thread_local!(static NUMBER: u64 = NEXT.fetch_add(1, Ordering::Relaxed));
    NUMBER.with(|number| *number)
}

/// False for a thread that Java or another library attached, which may have Java frames and state of its own.
pub(super) fn is_attached_by_us() -> bool {
    // SAFETY: the key is live.
    detach_key().is_some_and(|key| !unsafe { libc::pthread_getspecific(key) }.is_null())
}

/// Attaches this thread if it may and can.
pub(super) fn try_attach(vm: &JavaVM) -> bool {
    process::require_unforked().is_ok() && !process::is_main_thread() && attach(vm).is_ok()
}

fn run_here<T>(vm: &JavaVM, work: impl FnOnce(&mut Env) -> Result<T>) -> Result<T> {
    attach(vm)?;
    let framed = vm.with_local_frame(LOCAL_REFERENCES, |env| Ok::<_, jni::errors::Error>(work(env)));
    framed.unwrap_or_else(|error| Err(Error::internal(format!("JNI failed: {error}"))))
}

fn hop<T: Send>(pool: &Pool, work: impl FnOnce() -> T + Send) -> Result<T> {
    let mut result = None;
    let (done, wait) = mpsc::channel::<()>();
    let slot = &mut result;
    let job: Box<dyn FnOnce() + Send + '_> = Box::new(move || *slot = Some(work()));
    // SAFETY: the job's borrows outlive it, since we wait below until `done` is dropped, and the tuple drops that only
    // after the job has run or been dropped.
    let job = unsafe { std::mem::transmute::<Box<dyn FnOnce() + Send + '_>, Box<dyn FnOnce() + Send>>(job) };
    let ordered = (job, done);
    pool.submit(move || {
        let ordered = ordered;
        (ordered.0)();
    });
    let _ = wait.recv();
    result.ok_or_else(Pool::lost_job)
}

/// Attaches as a daemon, so that neither the thread nor those that Java starts from it hold up the JVM's owner.
fn attach(vm: &JavaVM) -> Result<()> {
    if vm.is_thread_attached().unwrap_or(false) {
        return Ok(());
    }
    let raw = vm.get_raw();
    // In a thread-local's destructor, std may no longer know the thread; the kernel always does.
    let name = std::fs::read_to_string("/proc/thread-self/comm").unwrap_or_default();
    let name = CString::new(name.trim().replace(|c: char| !c.is_ascii(), "?")).unwrap_or_default();
    let mut arguments =
        sys::JavaVMAttachArgs { version: sys::JNI_VERSION_10, name: name.as_ptr().cast_mut(), group: ptr::null_mut() };
    let mut env = ptr::null_mut();
    // SAFETY: the JVM is never destroyed, and the arguments outlive the call.
    let status = unsafe { ((**raw).v1_4.AttachCurrentThreadAsDaemon)(raw, &mut env, (&raw mut arguments).cast()) };
    if status != sys::JNI_OK {
        let message = "this thread cannot attach to the JVM: the Java heap is full (raise java_heap_size), or the \
                       thread's stack is too small (give it 2 MiB)";
        return Err(unavailable(message).with_kind(ErrorKind::ResourceExhausted));
    }
    if let Some(key) = detach_key() {
        // SAFETY: the key is live, and its destructor expects this pointer.
        unsafe { libc::pthread_setspecific(key, raw.cast()) };
    }
    Ok(())
}

/// A pthread key, whose destructor runs after those of Rust's thread-locals, which may hold handles.
fn detach_key() -> Option<libc::pthread_key_t> {
    unsafe extern "C" fn detach(vm: *mut c_void) {
        let vm = vm.cast::<sys::JavaVM>();
        if process::require_unforked().is_ok() {
            // SAFETY: the value is the JVM, and an exiting thread has no Java frame. Detaching twice is harmless.
            unsafe { ((**vm).v1_1.DetachCurrentThread)(vm) };
        }
    }
    static KEY: OnceLock<Option<libc::pthread_key_t>> = OnceLock::new();
    *KEY.get_or_init(|| {
        let mut key = 0;
        // SAFETY: the pointer is to a live key.
        (unsafe { libc::pthread_key_create(&mut key, Some(detach)) } == 0).then_some(key)
    })
}
