//! `glyphray doctor --self-test`: known scenes on the user's adapter, and a report to paste into a bug.

mod check;
mod scenes;
mod speed;

use std::env::consts::{ARCH, OS};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use self::check::{ONE_IN, STEPS};
use self::scenes::{CHECKS, Named};
use crate::app::Result;
use crate::app::options::Options;
use crate::app::options::values::{KERNELS, name_of};
use crate::render::{Kernels, Renderer};

/// Writes the report, a line at a time so that a hang shows where it is. It is an error if any check fails.
pub fn run(options: &Options, out: &mut impl Write) -> Result {
    let renderer = options.renderer()?;
    let (adapter, usual) = (renderer.adapter().clone(), renderer.kernels());
    drop(renderer);
    writeln!(out, "glyphray   {} on {OS}, {ARCH}", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "adapter    {}{}", adapter.name, if adapter.is_software { ", in software" } else { "" })?;
    writeln!(out, "backend    {}", adapter.backend)?;
    writeln!(out, "driver     {}", adapter.driver)?;
    writeln!(out, "tolerance  1 pixel in {ONE_IN} may be off by more than {STEPS} of 255")?;

    let other = if usual == Kernels::Cpu { Kernels::Gpu } else { Kernels::Cpu };
    let mut failures = 0;
    for kernels in [Some(usual), Some(other).filter(|_| options.kernels.is_none())].into_iter().flatten() {
        let role = if options.kernels.is_none() && kernels == usual { ", the default here" } else { "" };
        writeln!(out, "\nkernels    {}{role}", name_of(KERNELS, &Some(kernels)))?;
        let mut trial = Trial { options: Options { kernels: Some(kernels), ..options.clone() }, renderer: None };
        failures += trial.check(CHECKS, out)? + trial.time(out)?;
    }
    match failures {
        0 => Ok(writeln!(out, "\nEvery check passed.")?),
        _ => {
            writeln!(out, "\n{failures} FAILED.")?;
            Err("the self-test failed".into())
        }
    }
}

/// The checks of one family of kernels.
struct Trial {
    options: Options,
    renderer: Option<Renderer>,
}

impl Trial {
    /// A device that has failed stays so. After an error or a panic, the next work gets a new one.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Renderer) -> Result<T>) -> Result<T> {
        let mut renderer = self.renderer.take().map_or_else(|| self.options.renderer(), Ok)?;
        let value = catch_unwind(AssertUnwindSafe(|| work(&mut renderer))).map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            format!("it panicked: {}", message.unwrap_or_default())
        })??;
        self.renderer = Some(renderer);
        Ok(value)
    }

    /// Gives the number that failed.
    fn check(&mut self, checks: &[Named], out: &mut impl Write) -> Result<usize> {
        let mut failures = 0;
        for (name, make) in checks {
            let (check, start) = (make(), Instant::now());
            let picture = self.attempt(|renderer| Ok(check.draw(renderer)?));
            let seconds = start.elapsed().as_secs_f64();
            let (has_passed, details) = match picture.map(|picture| check.compare(&picture)) {
                Ok(difference) => (difference.is_tolerable(), difference.to_string()),
                Err(error) => (false, error.to_string()),
            };
            failures += usize::from(!has_passed);
            writeln!(out, "  {name:20}{:6} {seconds:6.2} s  {details}", if has_passed { "ok" } else { "FAILED" })?;
        }
        Ok(failures)
    }

    /// Gives the number that failed. To miss a target is no failure.
    fn time(&mut self, out: &mut impl Write) -> Result<usize> {
        let lines = self.attempt(speed::measure);
        match &lines {
            Ok(lines) => lines.iter().try_for_each(|(name, text)| writeln!(out, "  {name:20}{text}"))?,
            Err(error) => writeln!(out, "  {:20}FAILED {error}", "speed")?,
        }
        if let Some(warning) = self.renderer.as_mut().and_then(Renderer::take_warning) {
            writeln!(out, "  {:20}{warning}", "warning")?;
        }
        Ok(lines.is_err().into())
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec2, ivec2, uvec2};

    use super::check::{Check, wall_from_picture};
    use super::*;
    use crate::scene::{Color, Picture, Scene, Sprite};

    #[test]
    fn every_check_takes_its_answer_and_refuses_one_that_is_a_pixel_aside_or_a_little_dark() {
        for (name, make) in CHECKS {
            let check = make();
            let takes = |shift: Vec2, gain: f32| {
                let picture = Picture::from_fn(check.size.x, check.size.y, |x, y| {
                    let point = wall_from_picture((uvec2(x, y).as_vec2() + 0.5 + shift) / check.size.as_vec2());
                    let [red, green, blue] = ((check.answer)(point) * gain).to_srgb8();
                    [red, green, blue, 255]
                });
                check.compare(&picture).is_tolerable()
            };
            assert!(takes(Vec2::ZERO, 1.0) && !takes(Vec2::X, 1.0) && !takes(Vec2::ZERO, 0.9), "{name}");
        }
    }

    #[test]
    fn a_wrong_picture_an_error_and_a_lost_device_each_fail_alone() {
        fn right() -> Check {
            Check::new(Scene::flat(Color::WHITE), |_| Color::WHITE)
        }
        fn blotted() -> Check {
            let mut check = right();
            check.scene.add_sprite(Sprite::rectangle(uvec2(4, 3), Color::BLACK).at(ivec2(9, 9)));
            check
        }
        let (renderer, mut report) = (Renderer::new().unwrap(), Vec::new());
        renderer.destroy_device();
        let checks: [Named; 4] = [
            ("lost", right),
            ("blotted", blotted),
            ("empty", || Check { size: UVec2::ZERO, ..right() }),
            ("right", right),
        ];
        let failures =
            Trial { options: Options::default(), renderer: Some(renderer) }.check(&checks, &mut report).unwrap();

        let report = String::from_utf8(report).unwrap();
        let verdicts: Vec<_> = report.lines().filter_map(|line| line.split_whitespace().nth(1)).collect();
        assert_eq!((failures, verdicts), (3, vec!["FAILED", "FAILED", "FAILED", "ok"]), "{report}");
        assert!(report.contains("12 of 9216 pixels wrong, largest error 255"), "{report}");
    }
}
