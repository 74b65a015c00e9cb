//! `export`.

use clap::Subcommand;

use super::console::{Console, Outcome};
use crate::lang::Library;
use crate::request::Query;
use crate::request::play::ExportRequest;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Write a game as a section of Fairy-Stockfish's variants.ini
    #[command(after_help = "\
Examples:
  leaprider export capablanca --rule \"amazon for chancellor\" -o variants.ini
  leaprider export mine --pieces mine.fairy --name mine")]
    Export {
        /// The game
        #[arg(value_name = "GAME", required_unless_present = "game", conflicts_with = "game")]
        named: Option<String>,
        /// The same, as `moves` and `perft` take it
        #[arg(long, value_name = "NAME")]
        game: Option<String>,
        /// Add a rule, by its name or as clauses; repeatable
        #[arg(long, visible_alias = "condition", value_name = "RULE")]
        rule: Vec<String>,
        /// What the engine is to call the variant [default: leaprider-GAME]
        #[arg(long, value_name = "NAME")]
        name: Option<String>,
    },
}

impl Command {
    pub(super) fn run(self, library: &Library, console: &mut Console) -> Outcome {
        let Command::Export { named, game, rule, name } = self;
        let request = ExportRequest { game: named.or(game).unwrap_or_default(), rules: rule, name };
        Ok(console.ask(&Query::Export(request), library)?.1)
    }
}
