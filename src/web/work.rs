//! The work of one request, on a thread of its own, which lasts only while somebody waits for it.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::JoinHandle;

use super::refusal::Refusal;
use crate::error::Result;
use crate::formats::json_line;
use crate::lang::Library;
use crate::request::Control;

/// A request that has been read, ready to give its reply as JSON.
pub(super) type Task = Box<dyn FnOnce(&Library, &Control) -> Result<String> + Send>;

/// Reads a request for the function that answers its kind.
pub(super) fn task<Asked: DeserializeOwned + Send + 'static, Reply: Serialize + 'static>(
    body: &[u8],
    answer: fn(Asked, &Library, &Control) -> Result<Reply>,
) -> serde_json::Result<Task> {
    let asked = serde_json::from_slice(body)?;
    Ok(Box::new(move |library, control| Ok(json_line(&answer(asked, library, control)?))))
}

/// Dropping it cancels the work.
pub(super) struct Work {
    control: Control,
    thread: JoinHandle<Result<String>>,
}

impl Work {
    /// The permit is held until the thread has really ended, so that limits count all that runs.
    pub(super) fn start(
        task: Task,
        library: &Library,
        control: &Control,
        permit: OwnedSemaphorePermit,
    ) -> Work {
        let (library, own) = (library.clone(), control.clone());
        let thread = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            task(&library, &own)
        });
        Work { control: control.clone(), thread }
    }

    /// The reply as JSON. It can be had once.
    pub(super) async fn outcome(&mut self) -> std::result::Result<String, Refusal> {
        Ok((&mut self.thread).await.map_err(|_| Refusal::crashed())??)
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.control.cancel();
    }
}
