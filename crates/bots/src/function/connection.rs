//! How requests reach a harness that stays up for a match.

use rps_lab_core::engine::{Cause, Fault, OrFault};
use rps_lab_core::error::Result;

use crate::calls::Reply;

/// The way to a running harness: a pipe, or the web page.
pub(super) trait Connection {
    fn send(&mut self, request: &str);

    fn receive(&mut self) -> Result<OrFault<Reply>>;

    /// Ends the harness. The fault has what it printed last.
    fn fault(&mut self, cause: Cause, what: &str) -> Result<Fault>;

    /// Whether it runs elsewhere and answers quickly.
    fn is_prompt(&self) -> bool {
        false
    }

    /// Lets the harness start on the request that was sent.
    fn hurry(&mut self) {}

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

#[cfg(unix)]
impl Connection for crate::seat::BotSeat {
    fn send(&mut self, request: &str) {
        self.request(request);
    }

    fn receive(&mut self) -> Result<OrFault<Reply>> {
        self.reply()
    }

    fn fault(&mut self, cause: Cause, what: &str) -> Result<Fault> {
        self.fail(cause, what, rps_lab_core::engine::Blame::Player)
    }

    fn is_prompt(&self) -> bool {
        rps_lab_core::engine::Seat::is_prompt(self)
    }

    fn hurry(&mut self) {
        rps_lab_core::engine::Seat::ask(self);
    }

    fn finish(&mut self) -> Result<()> {
        rps_lab_core::engine::Seat::finish(self)
    }
}
