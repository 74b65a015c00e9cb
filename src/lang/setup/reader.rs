//! Checks a `setup` item: what it builds on, its army and its board.

use super::checked::{Member, Setup};
use super::rules::{MAX_DEPTH, Pieces, RuleReader, cycle};
use crate::board::{Board, Lattice};
use crate::error::{Error, Result};
use crate::lang::condition::Kind;
use crate::lang::diagnostic::{Diagnostic, report};
use crate::lang::scope::Scope;
use crate::lang::syntax::{Name, SetupItem};
use crate::text::{counted, did_you_mean, excerpt, nearest_or_all, plain_text};

/// The most pieces on a starting rank.
const MAX_FILES: usize = 32;

pub(in crate::lang) struct SetupReader<'a> {
    scope: Scope<'a>,
    rules: RuleReader<'a>,
}

impl<'a> SetupReader<'a> {
    pub(in crate::lang) fn new(scope: Scope<'a>, pieces: Pieces<'a>) -> SetupReader<'a> {
        SetupReader { scope, rules: RuleReader::new(scope, pieces) }
    }

    /// Every fault in the user's rules and setups.
    pub(in crate::lang) fn check(mut self) -> Vec<Diagnostic> {
        self.scope.user.rules.values().for_each(|rule| self.rules.check(rule));
        self.scope.user.setups.values().for_each(|setup| _ = self.setup(setup));
        self.rules.faults
    }

    pub(in crate::lang) fn named(mut self, name: &str) -> Result<Setup> {
        let name = plain_text(name).trim().to_lowercase();
        let Scope { standard, user } = self.scope;
        let Some(item) = user.setups.get(&name).or_else(|| standard.setups.get(&name)) else {
            let names = user.setups.keys().chain(standard.setups.keys()).map(String::as_str);
            let help = nearest_or_all(&name, names);
            return Err(Error::new(format!("unknown setup `{}`: {help}", excerpt(&name))));
        };
        self.setup(item).ok_or_else(|| report(self.rules.faults))
    }

    /// The setup that this one builds on. A piece of the user's hides a standard setup.
    fn base(&self, item: &'a SetupItem) -> Option<(&'a Name, &'a SetupItem)> {
        let Scope { standard, user } = self.scope;
        let (name, _) = item.members.first()?;
        let is_users = !name.span.source.is_standard;
        let own = user.setups.get(&name.text).filter(|_| is_users && name.text != item.name.text);
        let is_hidden = is_users && user.get(&name.text).is_some();
        Some((name, own.or_else(|| standard.setups.get(&name.text).filter(|_| !is_hidden))?))
    }

    /// The item, then all that it builds on.
    fn lineage(&mut self, item: &'a SetupItem) -> Option<Vec<&'a SetupItem>> {
        let (mut items, mut uses) = (vec![item], Vec::new());
        while let Some((name, base)) = self.base(items[items.len() - 1]) {
            uses.push(name);
            if let Some(start) = items.iter().position(|&seen| std::ptr::eq(seen, base)) {
                return self.rules.refuse(cycle(&uses[start..]));
            }
            if items.len() == MAX_DEPTH {
                let message =
                    format!("setups build on each other over the limit of {MAX_DEPTH} deep");
                return self.rules.refuse(Diagnostic::new(&item.name.span, message));
            }
            if items[items.len() - 1].members[0].1 != 1 {
                let message = format!("`{}` is a setup, and takes no number", name.text);
                return self.rules.refuse(Diagnostic::new(&name.span, message));
            }
            items.push(base);
        }
        items.iter().all(|item| !item.members.is_empty()).then_some(items)
    }

    fn setup(&mut self, item: &'a SetupItem) -> Option<Setup> {
        let lineage = self.lineage(item)?;
        let army = self.army(&lineage);
        let front = lineage.iter().find_map(|item| item.front.as_ref());
        let front = front.map_or(Some(None), |name| self.member(name, 1).map(Some));
        let frame = army.zip(front).and_then(|(army, front)| {
            let board = self.board(&lineage, &army, front.is_some())?;
            let (name, help) = (item.name.text.clone(), item.help.clone());
            Some(Setup { name, help, board, army, front, rules: Vec::new() })
        });
        // The rules are read even if the army is at fault, so that all faults show at once.
        let terms = lineage.iter().rev().flat_map(|item| &item.terms);
        let rules = self.rules.read(terms, frame.as_ref());
        Some(Setup { rules: rules?, ..frame? })
    }

    fn army(&mut self, lineage: &[&'a SetupItem]) -> Option<Vec<Member>> {
        let (mut army, mut is_sound): (Vec<Member>, _) = (Vec::new(), true);
        for (generation, item) in lineage.iter().rev().enumerate() {
            for (name, count) in &item.members[usize::from(generation > 0)..] {
                let member = self.member(name, *count as usize);
                is_sound &=
                    member.and_then(|member| self.enlist(&mut army, member, name)).is_some();
            }
        }
        army.sort_by_key(|member| member.letter);
        is_sound.then_some(army)
    }

    fn member(&mut self, name: &Name, count: usize) -> Option<Member> {
        let Scope { standard, user } = self.scope;
        let setups = user.setups.keys().chain(standard.setups.keys()).map(String::as_str);
        let fault = |message: String| Diagnostic::new(&name.span, message);
        if self.scope.meaning(name).is_none() && self.rules.may_suggest() {
            let help = match setups.clone().any(|setup| setup == name.text) {
                true => Some("a setup to build on comes first, and has another name".to_owned()),
                false => did_you_mean(&name.text, self.scope.names().chain(setups)),
            };
            let message = format!("unknown piece `{}`", excerpt(name.span.text()));
            return self.rules.refuse(fault(message).maybe_help(help));
        }
        let piece = self.rules.piece(name)?;
        let original = match piece.kind() {
            Kind::Standard(text) | Kind::User(text) => {
                self.rules.piece(&Name { text: text.to_string(), ..name.clone() })
            }
            _ => None,
        };
        let other_letter = original
            .and_then(|original| original.letter())
            .filter(|&other| Some(other) != piece.letter());
        match piece.letter() {
            _ if count == 0 => self.rules.refuse(fault("an army has 1 or more of a piece".into())),
            Some(letter) => Some(Member { piece, letter, other_letter, count }),
            None => self.rules.refuse(
                fault(format!("`{piece}` has no letter to write it with"))
                    .help(format!("give it one, as in `letter X {piece}`")),
            ),
        }
    }

    fn enlist(&mut self, army: &mut Vec<Member>, member: Member, name: &Name) -> Option<()> {
        let fault = |message: String| Diagnostic::new(&name.span, message);
        if files(army) + member.count > MAX_FILES {
            let message = format!("the army is over the limit of {MAX_FILES} pieces");
            return self.rules.refuse(fault(message));
        }
        match army.iter_mut().find(|other| other.letter == member.letter) {
            None => army.push(member),
            Some(other) if other.piece.kind() == member.piece.kind() => other.count += member.count,
            // Where two letters clash, one that has another gives way.
            Some(_) if member.other_letter.is_some() => {
                return self.enlist(army, member.giving_way(), name);
            }
            Some(other) if other.other_letter.is_some() => {
                let displaced = std::mem::replace(other, member);
                return self.enlist(army, displaced.giving_way(), name);
            }
            Some(other) => {
                let Member { piece, letter, .. } = member;
                let message =
                    format!("`{piece}` and `{}` both have the letter {letter}", other.piece);
                let help = format!("give one another, as in `letter X {piece}`");
                return self.rules.refuse(fault(message).help(help));
            }
        }
        Some(())
    }

    /// The height and topology may come from a setup that is built on; the width is the army's.
    fn board(&mut self, lineage: &[&SetupItem], army: &[Member], has_front: bool) -> Option<Board> {
        let width = files(army) as u32;
        let Some((given, span)) = lineage.iter().find_map(|item| item.board.as_ref()) else {
            return Board::new(width, Board::standard().height()).ok();
        };
        let ranks = if has_front { 4 } else { 2 };
        let message = if given.lattice() != Lattice::Square || given.topology().is_twisted() {
            format!(
                "a starting rank needs square cells and no twist, but this is {}",
                given.in_words()
            )
        } else if lineage[0].board.is_some() && given.width() != width {
            let (files, pieces) = (counted(given.width(), "file"), counted(width, "piece"));
            format!("this board has {files}, but the army has {pieces}")
        } else if given.height() < ranks {
            format!("the two sides need {ranks} ranks")
        } else {
            match Board::new(width, given.height()) {
                Ok(board) => return Some(board.with_topology(given.topology())),
                Err(error) => error.to_string(),
            }
        };
        self.rules.refuse(Diagnostic::new(span, message))
    }
}

fn files(army: &[Member]) -> usize {
    army.iter().map(|member| member.count).sum()
}
