//! A run knows which bot it played.
