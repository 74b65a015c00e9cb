//! Dynamic programming along a frontier, for any problem that can be put as a [`Programme`].
//!
//! Choose an order of work with [`narrowest_order`], give each open item a bit with [`Slots`],
//! and run a [`Sweep`] on its [`kernel()`]. Its [`Paths`] give examples, listings and samples.
//! A sweep that outgrows its memory, or that shards share, is done in parts.

mod counts;
mod kernel;
mod layer;
mod order;
mod parts;
mod paths;
mod programme;
mod slots;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use {
    kernel::{Kernel, kernel},
    order::{candidate_orders, frontier_widths, narrowest_order},
    paths::{Paths, Record, random_below},
    programme::{Node, Packable, Programme, UNIT},
    slots::Slots,
    sweep::{GaveUp, Goal, Overseer, Pace, Sweep, Swept, Verdict},
};
