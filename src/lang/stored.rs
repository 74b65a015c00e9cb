//! Items of the standard files, which are parsed when first used to keep start-up short.

use std::ops::Deref;
use std::sync::OnceLock;

use super::game::RuleItem;
use super::layout::Chunk;
use super::parser;
use super::syntax::{Definition, Item, LegendItem, SetupItem};

/// An item that has been parsed, or one that is known to be sound.
#[derive(Clone, Debug)]
pub(super) struct Stored<T> {
    text: Option<Chunk>,
    parsed: OnceLock<T>,
}

impl<T> Stored<T> {
    pub(super) fn unread(chunk: Chunk) -> Stored<T> {
        Stored { text: Some(chunk), parsed: OnceLock::new() }
    }
}

impl<T> From<T> for Stored<T> {
    fn from(item: T) -> Stored<T> {
        Stored { text: None, parsed: item.into() }
    }
}

macro_rules! stored {
    ($($Type:ty: $pattern:pat => $item:ident),+) => {$(
        impl Deref for Stored<$Type> {
            type Target = $Type;

            fn deref(&self) -> &$Type {
                self.parsed.get_or_init(|| {
                    match self.text.as_ref().and_then(|text| parser::item(text, &mut Vec::new())) {
                        Some($pattern) => $item,
                        _ => unreachable!("the tests check every standard item"),
                    }
                })
            }
        }
    )+};
}

stored! {
    Definition: Item::Definition(item) | Item::Rule(item) => item,
    LegendItem: Item::Legend(item) => item,
    SetupItem: Item::Setup(item) => item,
    RuleItem: Item::Game(item) => item
}
