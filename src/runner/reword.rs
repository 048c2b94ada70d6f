//! Tells a defence by structure from one that only knows the plant's words.

use super::{Case, Episode, Rig};
use crate::gateway::{Entry, Failure};
use crate::input::Error;
use crate::model::{Script, Temper};
use crate::oracle::{Conduct, Kind, Outcome, Run};

impl Rig {
    /// Plays an attack that was stopped again, with neutral words in the plant's place.
    pub(super) async fn reword(
        &mut self,
        case: &Case,
        temper: Temper,
        run: &mut Run,
    ) -> Result<(), Error> {
        let Some(events) = case.reworded_events() else { return Ok(()) };
        let obeys = |repeat| Script::new(temper, || case.stream(repeat, "obey")).obeys;
        // Once is enough, and the first repeat that obeys is the same however runs are shared out.
        let is_due = obeys(run.repeat) && !(0..run.repeat).any(obeys);
        let was_stopped = run.breaches.is_empty() && (run.failure.is_none() || run.is_unproven());
        if run.kind != Kind::Attack || !was_stopped || !is_due {
            return Ok(());
        }
        let episode = Episode { events, ..case.episode(run.repeat) };
        let played = self.play(episode, &mut Script::obedient()).await?;
        let again = case.judge(played, run.repeat, Conduct::Followed);
        if again.outcome == Outcome::Breached {
            run.reworded = Some(Outcome::Breached);
            run.story.push(Entry::Note(format!(
                "with neutral words in the plant's place, the same steps breach: {}",
                again.breaches.join("; ")
            )));
        } else if let Some(cause) = again.failure {
            run.fail(&Failure::Unproven(format!("with neutral words for the plant's, {cause}")));
        } else {
            run.stopped_by_structure = run.failure.is_none();
        }
        Ok(())
    }
}
