//! `rule` and `setup` items, checked.

mod checked;
mod reader;
mod rules;

pub(crate) use checked::{FRONT, KindGroup, Member, Setup, Test};
pub(super) use reader::SetupReader;
