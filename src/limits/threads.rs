//! Numbered tasks on all threads. They are trait objects, so that rayon is compiled once.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::{Attempt, Halt, Limited, Stop, locked};

/// Does the tasks from 0 to `count`, starting them in order. None is started after one has failed.
pub(crate) fn in_parallel(
    count: usize,
    task: &(dyn Fn(usize) -> Limited<()> + Sync),
) -> Limited<()> {
    let helpers = if count > 1 { rayon::current_num_threads().min(count) - 1 } else { 0 };
    if helpers == 0 {
        return (0..count).try_for_each(task);
    }
    let (next, stop) = (AtomicUsize::new(0), OnceLock::new());
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let mut numbers = numbers.take_while(|&number| number < count && stop.get().is_none());
        if let Err(cause) = numbers.try_for_each(task) {
            stop.get_or_init(|| cause);
        }
    };
    rayon::scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| work()));
        work();
    });
    stop.into_inner().map_or(Ok(()), Err)
}

/// Does a task for each item, which it is given with its number.
pub(crate) fn each_in_parallel<T: Send>(
    items: &mut [T],
    task: &(dyn Fn(usize, &mut T) -> Limited<()> + Sync),
) -> Limited<()> {
    if let [only] = items {
        return task(0, only);
    }
    let items: Vec<Mutex<&mut T>> = items.iter_mut().map(Mutex::new).collect();
    in_parallel(items.len(), &|index| task(index, &mut locked(&items[index])))
}

/// Does numbered tasks as `in_parallel` does, where they may also fail with an error.
pub(crate) fn attempt_each(
    count: usize,
    task: &(dyn Fn(usize) -> Attempt<()> + Sync),
) -> Attempt<()> {
    let failure = OnceLock::new();
    let done = in_parallel(count, &|index| {
        task(index).map_err(|halt| match halt {
            Halt::Stopped(stop) => stop,
            Halt::Failed(error) => {
                _ = failure.set(error);
                Stop::Cancelled
            }
        })
    });
    failure.into_inner().map_or_else(|| Ok(done?), |error| Err(error.into()))
}
