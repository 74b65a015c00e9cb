//! The page's requests, by name.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::definitions::{Catalogue, Check};
use super::ending::Material;
use super::jobs::PageJobs;
use super::layout::Layout;
use super::limits::{MAX_QUESTIONS, QUESTION_MEMORY, QUESTION_TIME};
use super::line::LineRequest;
use super::paste::Paste;
use super::problem::Posed;
use super::rank::Rank;
use super::refusal::Refusal;
use super::scene::Scene;
use super::search::{Page, SearchRequest};
use super::work::{Task, Work, task};
use crate::formats::json_line;
use crate::lang::Library;
use crate::request::Control;

pub(super) struct Api {
    library: Library,
    /// When the server started, in milliseconds. By this a page knows that it has restarted.
    pub started: u64,
    room: Arc<Semaphore>,
    jobs: PageJobs,
}

#[derive(Deserialize)]
struct Ticket {
    job: u64,
}

impl Api {
    pub(super) fn new(library: Library) -> Api {
        let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let started = started.as_millis() as u64;
        // A page that outlives a server must not take a new job for its own.
        let jobs = PageJobs::numbered_from(started);
        Api { library, started, room: Arc::new(Semaphore::new(MAX_QUESTIONS)), jobs }
    }

    /// Takes JSON and gives JSON.
    pub(super) async fn answer(&self, name: &str, body: &[u8]) -> Result<String, Refusal> {
        let ticket = || serde_json::from_slice(body).map(|ticket: Ticket| ticket.job);
        match name {
            "library" => self.question(task(body, Catalogue::answer)?).await,
            "check" => self.question(task(body, Check::answer)?).await,
            "layout" => self.question(task(body, Layout::of)?).await,
            "position" => self.question(task(body, Scene::show)?).await,
            "svg" => self.question(task(body, Scene::svg)?).await,
            "line" => self.question(task(body, LineRequest::show)?).await,
            "line-svg" => self.question(task(body, LineRequest::svg)?).await,
            "read" => self.question(task(body, Paste::answer)?).await,
            "rank" => self.question(task(body, Rank::answer)?).await,
            "solve" => self.jobs.start(task(body, SearchRequest::answer)?, &self.library),
            "list" => self.jobs.start(task(body, Page::answer)?, &self.library),
            "problem" => self.jobs.start(task(body, Posed::answer)?, &self.library),
            "ending" => self.jobs.start(task(body, Material::answer)?, &self.library),
            "poll" => self.jobs.poll(ticket()?).await,
            "cancel" => {
                self.jobs.cancel(ticket()?);
                Ok(json_line(&()))
            }
            _ => Err(Refusal::new(404, "no such request")),
        }
    }

    /// Answers within the time limit. The work is cancelled if that passes or the asker hangs up.
    async fn question(&self, task: Task) -> Result<String, Refusal> {
        let answered = async {
            let permit = Arc::clone(&self.room).acquire_owned().await.expect("it is never closed");
            let control = Control::new().with_memory_limit(QUESTION_MEMORY).with_threads(1);
            Work::start(task, &self.library, &control, permit).outcome().await
        };
        timeout(QUESTION_TIME, answered).await.map_err(|_| {
            let seconds = QUESTION_TIME.as_secs();
            Refusal::new(503, format!("over the playground's limit of {seconds} seconds"))
        })?
    }
}
