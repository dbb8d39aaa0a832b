//! A bot answers only for itself.
