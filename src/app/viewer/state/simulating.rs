//! Keeping a simulation up with the viewer's time.

use super::Viewer;
use crate::app::messages::report;
use crate::app::simulation::{Simulation, steps_to};

impl Viewer {
    pub(super) fn start_again(&mut self) {
        self.time = 0.0;
        self.viewed.simulation.iter_mut().for_each(Simulation::restart);
        self.say("from the start");
    }

    pub(super) fn simulate(&mut self) {
        let Some(simulation) = &mut self.viewed.simulation else { return };
        while simulation.steps() < steps_to(self.time) {
            // The step in which all comes to rest still has to be drawn.
            self.is_stale |= simulation.is_moving();
            simulation.step();
        }
        let (said, errors) = (simulation.take_said(), simulation.take_errors());
        if let Some(text) = said {
            self.say(text);
            self.has_new_overlay = true;
        }
        for error in errors {
            if !self.is_live {
                report("error", &error);
            }
            (self.error, self.has_new_overlay) = (Some(error), true);
        }
    }
}
