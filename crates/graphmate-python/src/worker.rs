//! Runs a job on threads of its own, while the calling thread listens for Ctrl-C and shows the progress.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use graphmate::graph::{Observer, Progress};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;

const POLLING: Duration = Duration::from_millis(50);

/// What the job and the calling thread share.
#[derive(Default)]
pub(crate) struct Watch {
    /// The stage, the steps that are done, and their total.
    latest: Mutex<(String, usize, Option<usize>)>,
    is_abandoned: AtomicBool,
}

impl Watch {
    /// Shows a stage whose length is not known.
    pub(crate) fn stage(&self, stage: &str) -> Result<(), graphmate::graph::Cancelled> {
        Progress { stage, done: 0, total: None, figure: None }.report(self)
    }
}

impl Observer for Watch {
    fn observe(&self, progress: &Progress<'_>) -> ControlFlow<()> {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) =
            (progress.stage.into(), progress.done, progress.total);
        if self.is_abandoned.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// How to run a job.
pub(crate) struct Worker<'py> {
    /// 0 is one for each core.
    pub(crate) threads: usize,
    pub(crate) progress: Option<Bound<'py, PyAny>>,
}

impl Worker<'_> {
    /// The job's result. On Ctrl-C it returns at once, and the job ends by itself at its next step.
    ///
    /// Each job has its own threads, since a shared pool would not survive a fork.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Watch) -> T + Send + 'static,
    ) -> PyResult<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| PyOSError::new_err(format!("cannot start the threads: {error}")))?;
        let (watch, (sender, receiver)) = (Arc::new(Watch::default()), mpsc::channel());
        let (seen, receiver) = (watch.clone(), Mutex::new(receiver));
        pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| job(&seen))))));
        loop {
            match py.detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLLING))
            {
                Ok(Ok(result)) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {}
                _ => return Err(PyRuntimeError::new_err("graphmate failed inside: this is a bug")),
            }
            let latest = watch.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
            let show = || self.progress.as_ref().map(|progress| progress.call1(latest)).transpose();
            if let Err(interruption) = py.check_signals().and_then(|()| show()) {
                watch.is_abandoned.store(true, Ordering::Relaxed);
                return Err(interruption);
            }
        }
    }
}
