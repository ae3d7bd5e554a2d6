//! Threads for blocking Java calls, which need no async runtime.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_channel::oneshot;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::process;
use crate::error::{Error, Result};

const STACK_BYTES: usize = 4 << 20;
const IDLE_LIFETIME: Duration = Duration::from_secs(20);

type Job = Box<dyn FnOnce() + Send>;

/// Starts threads on demand, up to a limit, and ends those that idle.
pub(crate) struct Pool {
    name: &'static str,
    max_threads: usize,
    permanent: bool,
    shared: OnceLock<Arc<Shared>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    job_queued: Condvar,
    job_done: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Job>,
    threads: usize,
    busy: usize,
}

impl Pool {
    pub(crate) const fn new(name: &'static str, max_threads: usize) -> Self {
        Self { name, max_threads, permanent: false, shared: OnceLock::new() }
    }

    /// One thread, which never ends once it has started.
    pub(super) const fn permanent(name: &'static str) -> Self {
        Self { name, max_threads: 1, permanent: true, shared: OnceLock::new() }
    }

    /// Queues a job. It is dropped unrun when the pool has no thread and cannot start one.
    pub(crate) fn submit(&self, job: impl FnOnce() + Send + 'static) {
        if process::require_unforked().is_err() {
            return;
        }
        let shared = self.shared.get_or_init(Arc::default);
        let mut state = shared.state.lock();
        if state.busy + state.queue.len() >= state.threads && state.threads < self.max_threads {
            let (for_thread, permanent) = (Arc::clone(shared), self.permanent);
            let builder = std::thread::Builder::new().name(self.name.into()).stack_size(STACK_BYTES);
            state.threads += usize::from(builder.spawn(move || for_thread.work(permanent)).is_ok());
        }
        if state.threads > 0 {
            state.queue.push_back(Box::new(job));
            shared.job_queued.notify_one();
        }
    }

    /// Starts `work` at once. It owns what it captured until it ends, even if the future is dropped.
    pub(crate) fn run<T, F>(&self, work: F) -> impl Future<Output = Result<T>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce() -> Result<T> + Send + 'static,
    {
        let (sender, receiver) = oneshot::channel();
        self.submit(move || {
            if !sender.is_canceled() {
                let _ = sender.send(work());
            }
        });
        async move { receiver.await.unwrap_or_else(|_| Err(Self::lost_job())) }
    }

    pub(super) fn lost_job() -> Error {
        process::require_unforked().err().unwrap_or_else(|| {
            Error::internal("a call was lost: it panicked, or no thread could start (check the limit on processes)")
        })
    }

    /// Waits until no job is queued or running, but no longer than `timeout`.
    #[cfg(feature = "cli")]
    pub(crate) fn wait_until_idle(&self, timeout: Duration) {
        if let Some(shared) = self.shared.get() {
            let working = |state: &mut State| state.busy + state.queue.len() > 0;
            shared.job_done.wait_while_for(&mut shared.state.lock(), working, timeout);
        }
    }
}

impl Shared {
    fn work(&self, permanent: bool) {
        let mut state = self.state.lock();
        loop {
            self.job_queued.wait_while_for(&mut state, |state| state.queue.is_empty(), IDLE_LIFETIME);
            let Some(job) = state.queue.pop_front() else { if permanent { continue } else { break } };
            state.busy += 1;
            MutexGuard::unlocked(&mut state, || drop(catch_unwind(AssertUnwindSafe(job))));
            state.busy -= 1;
            self.job_done.notify_all();
        }
        state.threads -= 1;
    }
}
