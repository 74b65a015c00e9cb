//! Flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::board::Topology;
use crate::error::{Error, Result};
use crate::formats::{read_cells, read_outline};
use crate::request::{BoardSpec, Control, read_memory, read_seconds};
use crate::text::read_file;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// Stop after so long in all, with what has been found; in `run`, after so long for each query
    #[arg(long, global = true, value_name = "SECONDS", value_parser = read_seconds)]
    time_limit: Option<Duration>,
    /// Stop rather than take more memory, as 4G or 512M [default: 3/4 of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = read_memory)]
    memory_limit: Option<usize>,
    /// The output is the same for any number [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
}

impl LimitArgs {
    /// A control with these limits, whose time runs from now.
    pub(super) fn control(&self) -> Control {
        Control::limited(self.time_limit, self.memory_limit, self.threads).started()
    }

    /// Fails, with this cause, if any is given.
    pub(super) fn refuse(&self, cause: &str) -> Result<()> {
        let is_set = self.time_limit.is_some() || self.memory_limit.or(self.threads).is_some();
        if is_set { Err(Error::new(cause)) } else { Ok(()) }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Board")]
pub(super) struct BoardArgs {
    /// Files x ranks, as 10x8; 8 is 8x8, the default; a box, as 4x4x4; or hexagon:6, triangle:8,
    /// rhombus:5x6. Solvers also take ranges: 2..8, 3x1..20, hexagon:2..8
    #[arg(long = "board", id = "board_size", value_name = "WxH")]
    size: Option<String>,
    /// flat, cylinder (the a-file meets the last), torus, moebius (they meet with the ranks
    /// reversed) or klein
    #[arg(long, value_name = "T", default_value = "flat")]
    topology: Topology,
    /// Cells to leave out, as "d4 e5". A hole blocks a rider and can be leapt
    #[arg(long, value_name = "CELLS")]
    holes: Vec<String>,
    /// A file that draws the board, with . for a cell and # for a hole
    #[arg(long, value_name = "FILE")]
    outline: Option<PathBuf>,
}

impl BoardArgs {
    pub(super) fn spec(&self) -> Result<BoardSpec> {
        let mut outline = None;
        if let Some(path) = &self.outline {
            // Read here too, so that a fault names the file.
            read_outline(&path.display().to_string(), outline.insert(read_file(path)?))?;
        }
        let holes = read_cells(&self.holes.join(" ")).map_err(|error| error.at("--holes"))?;
        Ok(BoardSpec { size: self.size.clone(), topology: self.topology, holes, outline })
    }
}
