//! Bots that work at home work here.
