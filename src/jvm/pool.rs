//! Threads for blocking Java calls, which need no async runtime.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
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
    stack_bytes: usize,
    shared: OnceLock<Arc<Shared>>,
}

struct Shared {
    name: &'static str,
    max_threads: usize,
    permanent: bool,
    stack_bytes: usize,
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

/// A thread's place in its pool, which it loses when it is stuck in Java.
pub(super) struct Seat {
    pool: Arc<Shared>,
    lost: AtomicBool,
    /// Fails the future of the job that is running.
    give_up: Mutex<Option<GiveUp>>,
}

type GiveUp = Box<dyn FnOnce(Error) + Send>;

thread_local!(static SEAT: OnceCell<Arc<Seat>> = const { OnceCell::new() });

impl Seat {
    pub(super) fn of_this_thread() -> Option<Arc<Self>> {
        SEAT.try_with(|seat| seat.get().cloned()).ok().flatten()
    }

    /// Gives the place to a new thread. Its own must be inside a job, and ends with that.
    pub(super) fn abandon(&self, reason: Error) {
        let mut state = self.pool.state.lock();
        if !self.lost.swap(true, Ordering::Relaxed) {
            (state.threads, state.busy) = (state.threads - 1, state.busy - 1);
            if !state.queue.is_empty() {
                self.pool.add_thread(&mut state);
            }
            self.pool.job_done.notify_all();
        }
        drop(state);
        let give_up = self.give_up.lock().take();
        give_up.into_iter().for_each(|give_up| give_up(reason.clone()));
    }
}

impl Pool {
    pub(crate) const fn new(name: &'static str, max_threads: usize) -> Self {
        Self { name, max_threads, permanent: false, stack_bytes: STACK_BYTES, shared: OnceLock::new() }
    }

    /// One thread, which never ends once it has started.
    pub(super) const fn permanent(name: &'static str) -> Self {
        Self { name, max_threads: 1, permanent: true, stack_bytes: STACK_BYTES, shared: OnceLock::new() }
    }

    pub(crate) fn with_stack(self, stack_bytes: usize) -> Self {
        Self { stack_bytes, ..self }
    }

    /// Queues a job. It is dropped unrun when the pool has no thread and cannot start one.
    pub(crate) fn submit(&self, job: impl FnOnce() + Send + 'static) {
        if process::require_unforked().is_err() {
            return;
        }
        let shared = self.shared.get_or_init(|| {
            let Self { name, max_threads, permanent, stack_bytes, .. } = *self;
            let (state, job_queued, job_done) = Default::default();
            Arc::new(Shared { name, max_threads, permanent, stack_bytes, state, job_queued, job_done })
        });
        let mut state = shared.state.lock();
        if state.busy + state.queue.len() >= state.threads {
            shared.add_thread(&mut state);
        }
        if state.threads > 0 {
            state.queue.push_back(Box::new(job));
            shared.job_queued.notify_one();
        }
    }

    /// Starts `work` at once. It owns what it captured until it ends, even if the future is dropped, or fails
    /// because a call of the work was given up.
    pub(crate) fn run<T, F>(&self, work: F) -> impl Future<Output = Result<T>> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce() -> Result<T> + Send + 'static,
    {
        let (sender, receiver) = oneshot::channel();
        self.submit(move || {
            let Some(seat) = Seat::of_this_thread().filter(|_| !sender.is_canceled()) else { return };
            let sender = Arc::new(Mutex::new(Some(sender)));
            let send = |sender: &Mutex<Option<oneshot::Sender<_>>>, result| {
                let sender = sender.lock().take();
                drop(sender.map(|sender| sender.send(result)));
            };
            let for_failure = Arc::clone(&sender);
            *seat.give_up.lock() = Some(Box::new(move |reason| send(&for_failure, Err(reason))));
            send(&sender, work());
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
    fn add_thread(self: &Arc<Self>, state: &mut State) {
        if state.threads < self.max_threads {
            let seat = Seat { pool: Arc::clone(self), lost: AtomicBool::new(false), give_up: Mutex::default() };
            let builder = std::thread::Builder::new().name(self.name.into()).stack_size(self.stack_bytes);
            let work = move || SEAT.with(|own| Self::work(own.get_or_init(|| Arc::new(seat))));
            state.threads += usize::from(builder.spawn(work).is_ok());
        }
    }

    fn work(seat: &Seat) {
        let pool = &seat.pool;
        let mut state = pool.state.lock();
        loop {
            pool.job_queued.wait_while_for(&mut state, |state| state.queue.is_empty(), IDLE_LIFETIME);
            let Some(job) = state.queue.pop_front() else { if pool.permanent { continue } else { break } };
            state.busy += 1;
            MutexGuard::unlocked(&mut state, || {
                drop(catch_unwind(AssertUnwindSafe(job)));
                drop(seat.give_up.lock().take());
            });
            if seat.lost.load(Ordering::Relaxed) {
                return;
            }
            state.busy -= 1;
            pool.job_done.notify_all();
        }
        state.threads -= 1;
    }
}
