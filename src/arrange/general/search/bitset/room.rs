//! Exact limits to the pieces that the end of a region can hold.

use std::ops::ControlFlow;

use super::node::Branch;
use super::starts::{Company, Start};
use super::tables::Tables;
use super::walk::{Listener, Tree, Walker};
use crate::arrange::driver::run::Run;
use crate::arrange::problem::placement::Placement;
use crate::limits::Limited;

/// Once this many nodes are spent, each further site is taken to add room for one.
const ROOM_BUDGET: u64 = 500_000;

/// Finds how many pieces fit from each site of a region on, last site first, so that each search
/// prunes by those before it.
pub(super) fn measure<const W: usize>(
    tables: &Tables<W>,
    company: &mut Company<W>,
    run: &Run,
) -> Limited<()> {
    /// Ends the walk at the first leaf, or when the nodes are spent.
    struct Budget(u64);
    impl<const W: usize> Listener<W> for Budget {
        fn tick(&mut self, nodes: u64) -> ControlFlow<()> {
            self.0 = self.0.saturating_sub(nodes);
            if self.0 == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }

        fn leaf(&mut self, _: &Branch<W>) -> ControlFlow<()> {
            ControlFlow::Break(())
        }
    }
    let (mut budget, mut room) = (Budget(ROOM_BUDGET), 0);
    company.room = vec![0; tables.sites];
    for site in company.region.iter().collect::<Vec<_>>().into_iter().rev() {
        run.tick(0)?;
        let (taken, banned) = (vec![site as Placement], (0..site as Placement).collect());
        let start = Start { counts: vec![room + 1], taken, banned, ..Start::default() };
        let tree =
            Tree { tables, companies: std::slice::from_ref(company), orbits: None, score: 0 };
        let mut walker = Walker::new(&tree);
        let may_fit = walker.go_to(&start, &[]).is_some() && walker.walk(0, &mut budget).is_break();
        room += usize::from(may_fit);
        company.room[site] = room;
    }
    Ok(())
}
