//! Figures say what they mean, and nothing is lost without a word.
