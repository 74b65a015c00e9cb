//! A bound by Lagrangian decomposition.
//!
//! The cost of each choice is shared out among the rules that read it. However that is done, the
//! least costs at which the rules can each be kept add up to a bound, and from any states. Floating
//! point only proposes the shares, by evening out smoothed marginal costs; the bound is then worked
//! out in integers. Only IEEE arithmetic is used, so the shares are the same on every machine.

use super::automaton::Automaton;
use crate::arrange::driver::run::Run;
use crate::frontier::UNIT;
use crate::limits::Limited;

/// The smoothing, in points, at the first pass and the last.
const WARM: f64 = 0.25;
const COLD: f64 = 0.008;
const FAR: f64 = 1e6;
const MAX_SHARE: f64 = 64.0;
/// Marginal costs further apart than this count as only this far apart.
const MAX_PULL: f64 = 4.0;

/// Costs in [`UNIT`]s, of which least is best.
pub(super) struct Bound {
    /// By rule, stage and state: the least cost still to come. The last stage is the rule's end.
    pub to_come: Vec<Vec<Vec<i64>>>,
    /// For each step, the least that a choice costs beyond its shares.
    pub unshared: Vec<i64>,
}

/// One stage of one rule.
#[derive(Clone, Default)]
struct Account {
    /// Each state, choice and next state.
    edges: Vec<[u32; 3]>,
    shares: Vec<f64>,
    /// The least costs up to each state, and from it.
    so_far: Vec<f64>,
    to_come: Vec<f64>,
}

struct Decomposition {
    /// Rule by rule, and each rule's end has an account with no edges.
    accounts: Vec<Account>,
    /// The accounts of each step.
    readers: Vec<Vec<usize>>,
    marginals: Vec<f64>,
}

/// `costs` are those of each choice at each step, and a rule's points cost `sign` each.
pub(super) fn bound(
    rules: &[Automaton],
    costs: &[Vec<i64>],
    sign: i64,
    passes: usize,
    run: &Run,
) -> Limited<Bound> {
    let mut market = Decomposition::new(rules, costs, sign);
    for pass in 0..passes {
        run.tick(0)?;
        let heat = 1.0 - pass as f64 / passes as f64;
        market.pass(COLD + (WARM - COLD) * heat * heat * heat, pass % 2 == 1, pass > 0);
    }
    let mut unshared: Vec<Vec<i64>> =
        costs.iter().map(|own| own.iter().map(|cost| cost * UNIT).collect()).collect();
    let mut accounts = &market.accounts[..];
    let mut to_come = Vec::new();
    for rule in rules {
        let (own, rest) = accounts.split_at(rule.stages.len() + 1);
        accounts = rest;
        let mut layers = vec![Vec::new(); own.len()];
        layers[own.len() - 1] = rule.points.iter().map(|&p| i64::from(p) * sign * UNIT).collect();
        for (index, stage) in rule.stages.iter().enumerate().rev() {
            let rounded = |share: &f64| (share.clamp(-MAX_SHARE, MAX_SHARE) * UNIT as f64).round();
            let shares: Vec<i64> = own[index].shares.iter().map(|s| rounded(s) as i64).collect();
            unshared[stage.step].iter_mut().zip(&shares).for_each(|(rest, share)| *rest -= share);
            let mut least = vec![None; stage.states()];
            for (state, choice, next) in stage.edges() {
                let cost = shares[choice] + layers[index + 1][next];
                least[state] = Some(least[state].map_or(cost, |known: i64| known.min(cost)));
            }
            // Only a rule that nothing keeps has a state with no way on.
            layers[index] = least.into_iter().map(Option::unwrap_or_default).collect();
        }
        to_come.push(layers);
    }
    let unshared = unshared.iter().map(|own| own.iter().copied().min().unwrap_or(0)).collect();
    Ok(Bound { to_come, unshared })
}

/// The lesser, rounded off where the two are within `heat`.
#[inline]
fn soft_min(a: f64, b: f64, heat: f64, curve: f64) -> f64 {
    let nearness = heat - (a - b).abs();
    let nearness = if nearness > 0.0 { nearness } else { 0.0 };
    (if a < b { a } else { b }) - nearness * nearness * curve
}

impl Decomposition {
    fn new(rules: &[Automaton], costs: &[Vec<i64>], sign: i64) -> Decomposition {
        let (mut accounts, mut readers) = (Vec::new(), vec![Vec::new(); costs.len()]);
        for rule in rules {
            for stage in &rule.stages {
                if rule.is_priced {
                    readers[stage.step].push(accounts.len());
                }
                accounts.push(Account {
                    edges: stage.edges().map(|(a, b, c)| [a, b, c].map(|n| n as u32)).collect(),
                    shares: vec![0.0; stage.choices],
                    so_far: vec![0.0; stage.states()],
                    to_come: vec![0.0; stage.states()],
                });
            }
            let to_come: Vec<f64> =
                rule.points.iter().map(|&p| f64::from(p) * sign as f64).collect();
            accounts.push(Account { so_far: to_come.clone(), to_come, ..Account::default() });
        }
        for (own, costs) in readers.iter().zip(costs) {
            for &reader in own {
                let even = costs.iter().map(|&cost| cost as f64 / own.len() as f64);
                accounts[reader].shares = even.collect();
            }
        }
        Decomposition { accounts, readers, marginals: Vec::new() }
    }

    fn pass(&mut self, heat: f64, is_forward: bool, trades: bool) {
        let (steps, curve) = (self.readers.len(), 0.25 / heat);
        for step in (0..steps).map(|step| if is_forward { step } else { steps - 1 - step }) {
            if trades && self.readers[step].len() > 1 {
                self.trade(step, heat);
            }
            for &reader in &self.readers[step] {
                let [here, there, ..] = &mut self.accounts[reader..] else { continue };
                let (from, to, source, sink) = match is_forward {
                    true => (0, 2, &here.so_far, &mut there.so_far),
                    false => (2, 0, &there.to_come, &mut here.to_come),
                };
                sink.fill(FAR);
                for edge in &here.edges {
                    let cost = source[edge[from] as usize] + here.shares[edge[1] as usize];
                    let least = &mut sink[edge[to] as usize];
                    *least = soft_min(*least, cost, heat, curve);
                }
            }
        }
    }

    /// Moves shares among the rules of a step until they agree on what each choice costs.
    fn trade(&mut self, step: usize, heat: f64) {
        let (readers, curve) = (&self.readers[step], 0.25 / heat);
        let choices = self.accounts[readers[0]].shares.len();
        self.marginals.clear();
        self.marginals.resize(readers.len() * choices, FAR);
        for (&reader, own) in readers.iter().zip(self.marginals.chunks_mut(choices)) {
            let (here, there) = (&self.accounts[reader], &self.accounts[reader + 1]);
            for edge in &here.edges {
                let [state, choice, next] = edge.map(|number| number as usize);
                let cost = here.so_far[state] + here.shares[choice] + there.to_come[next];
                own[choice] = soft_min(own[choice], cost, heat, curve);
            }
            let least = own.iter().copied().fold(FAR, f64::min);
            own.iter_mut().for_each(|cost| *cost = (*cost - least).min(MAX_PULL));
        }
        for choice in 0..choices {
            let marginals = self.marginals[choice..].iter().step_by(choices);
            let mean = marginals.clone().sum::<f64>() / readers.len() as f64;
            for (&reader, marginal) in readers.iter().zip(marginals) {
                self.accounts[reader].shares[choice] += mean - marginal;
            }
        }
    }
}
