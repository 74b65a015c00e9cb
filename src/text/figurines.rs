//! Unicode's chess figures.

/// The FEN letters of the orthodox figures, in Unicode's order.
pub(crate) const FIGURES: [char; 6] = ['K', 'Q', 'R', 'B', 'N', 'P'];

/// White's figurines and then Black's, in the order of `FIGURES`.
pub(crate) const FIGURINES: [[char; 6]; 2] =
    [['♔', '♕', '♖', '♗', '♘', '♙'], ['♚', '♛', '♜', '♝', '♞', '♟']];

/// The FEN letter of a figurine, in lower case for Black's.
pub(crate) fn letter_of_figurine(figurine: char) -> Option<char> {
    let letters = FIGURES.into_iter().chain(FIGURES.map(|letter| letter.to_ascii_lowercase()));
    let mut pairs = FIGURINES.as_flattened().iter().zip(letters);
    pairs.find(|&(&known, _)| known == figurine).map(|(_, letter)| letter)
}
