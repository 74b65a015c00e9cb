//! Reading a position that was pasted.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::definitions::EditorSource;
use super::limits::check_size;
use super::placed::Placed;
use crate::board::{Cell, Topology};
use crate::error::Result;
use crate::formats::ReadPosition;
use crate::lang::{Library, Piece};
use crate::request::Control;
use crate::request::{BoardSpec, PositionSpec};

#[derive(Deserialize)]
pub(super) struct Paste {
    source: EditorSource,
    text: String,
    #[serde(default)]
    topology: Topology,
}

#[derive(Serialize)]
pub(super) struct Pasted {
    size: String,
    topology: Topology,
    files: u32,
    ranks: u32,
    holes: Vec<Cell>,
    pieces: Vec<Placed>,
    note: String,
}

impl Paste {
    pub(super) fn answer(self, base: &Library, _: &Control) -> Result<Pasted> {
        let board = BoardSpec { topology: self.topology, ..BoardSpec::default() };
        let spec = PositionSpec { board, text: Some(self.text), ..PositionSpec::default() };
        let ReadPosition { position, legend, .. } = spec.read(&self.source.load(base)?)?;
        let board = position.board();
        check_size(board)?;
        let mut known = HashMap::new();
        let pieces = position.pieces().map(|(at, piece, side)| Placed {
            at,
            piece: piece.name().to_owned(),
            side,
            standard: *known
                .entry((piece.name(), piece.kind()))
                .or_insert_with(|| is_standard(piece)),
        });
        let legend = legend.map(|name| format!(", in the letters of the {name} legend"));
        Ok(Pasted {
            size: board.to_string(),
            topology: board.topology(),
            files: board.width(),
            ranks: board.height(),
            holes: board.holes().collect(),
            pieces: pieces.collect(),
            note: format!("Read as {}{}.", board.in_words(), legend.unwrap_or_default()),
        })
    }
}

fn is_standard(piece: &Piece) -> bool {
    Library::standard().piece(piece.name()).is_ok_and(|standard| standard.kind() == piece.kind())
}
