use std::f32::consts::{PI, SQRT_2, TAU};

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};

use crate::scene::random::{hash3, in_disc};
use crate::scene::{Billboard, Color, Scene, Sprite};

/// A particle has arrived once it is this near its goal, in sizes of a particle.
const NEAR: f32 = 0.1;
/// The easing's own time at which it first reaches its goal.
const FIRST_CROSSING: f32 = 1.786;
/// How long a puff takes to thin away, in seconds.
const THINNING: f32 = 1.6;

/// An emitter of particles, each of which waits, eases to a goal of its own, lingers there and starts again.
///
/// The easing is of the distance from a [centre](Self::about) and of the two angles round it, so paths curve.
/// Any moment can be drawn by itself, and the smoke is in full flow at time 0.
///
/// ```
/// use glyphray::glam::vec3;
/// use glyphray::{Scene, Smoke};
///
/// let mut scene = Scene::new();
/// Smoke::new(vec3(4.0, 1.0, 0.0), vec3(0.5, 3.0, 0.0), 0.8).with_size(0.5).add_to(&mut scene);
/// ```
#[derive(Clone, Debug)]
pub struct Smoke {
    pub(crate) origin: Vec3,
    pub(crate) rise: Vec3,
    pub(crate) center: Vec3,
    pub(crate) spread: f32,
    pub(crate) count: u32,
    size: f32,
    wait: f32,
    speed: f32,
    seed: u32,
    look: Look,
}

#[derive(Clone, Debug)]
enum Look {
    Puff(Color),
    Sprite(Sprite),
}

impl Smoke {
    /// 100 grey puffs, whose goals lie on a level disc of radius `spread` about `origin + rise`.
    pub fn new(origin: Vec3, rise: Vec3, spread: f32) -> Self {
        let look = Look::Puff(Color::hex(0xa4a4ac));
        Self { origin, rise, center: Vec3::ZERO, spread, count: 100, size: 1.0, wait: 5.0, speed: 0.5, seed: 0, look }
    }

    /// Sets the number of particles.
    #[must_use]
    pub fn with_count(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// Sets the width of a particle. The default is 1.
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets the longest wait, 5 seconds by default, and the speed of the easing: a flight takes about `1.7 / speed` seconds.
    #[must_use]
    pub fn with_timing(self, wait: f32, speed: f32) -> Self {
        Self { wait, speed, ..self }
    }

    /// Picks other waits and goals.
    #[must_use]
    pub fn with_seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Sets the centre of the spherical coordinates, which is the origin by default. The nearer, the more paths curve.
    #[must_use]
    pub fn about(self, center: Vec3) -> Self {
        Self { center, ..self }
    }

    /// Makes the particles soft puffs of this colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { look: Look::Puff(color), ..self }
    }

    /// Makes the particles this sprite, unlit. It flies in its first frame, and at the goal plays up to its last.
    #[must_use]
    pub fn with_sprite(self, sprite: Sprite) -> Self {
        Self { look: Look::Sprite(sprite), ..self }
    }

    /// Adds the particles that are out at the [scene's time](Scene::time).
    pub fn add_to(&self, scene: &mut Scene) {
        let flight =
            time_to_come_within(NEAR * self.size / self.rise.abs().max_element().max(self.spread)) / self.speed;
        let lingering = match &self.look {
            Look::Puff(_) => THINNING,
            Look::Sprite(sprite) => (sprite.frames().0 - 1) as f32 * sprite.frames().1,
        };
        for index in 0..self.count {
            let [random, more] = [0, 1].map(|draw| hash3(UVec3::new(index, self.seed, draw)));
            let period = f64::from(random.z * self.wait + flight + lingering);
            let age = (scene.time + f64::from(more.x) * period).rem_euclid(period) as f32;
            if age < flight + lingering {
                let aside = in_disc(random.xy()) * self.spread;
                let place = self.on_the_way(self.rise + Vec3::new(aside.x, 0.0, aside.y), 1.0 - left(age * self.speed));
                scene.add_billboard(self.particle(place, age, flight, lingering));
            }
        }
    }

    fn on_the_way(&self, offset: Vec3, share: f32) -> Vec3 {
        let to = spherical(self.origin + offset - self.center);
        // The centre itself has no angles.
        let from = if self.origin == self.center { to.with_x(0.0) } else { spherical(self.origin - self.center) };
        let short_way = (to.y - from.y + PI).rem_euclid(TAU) - PI;
        let [distance, around, down] = (from + (to - from).with_y(short_way) * share).to_array();
        let level = Vec2::from_angle(around) * down.sin();
        self.center + distance * Vec3::new(level.x, down.cos(), level.y)
    }

    fn particle(&self, place: Vec3, age: f32, flight: f32, lingering: f32) -> Billboard {
        let card = |sprite, size| {
            let billboard = Billboard::new(sprite, place, 1.0).with_size(Vec2::splat(size)).centered().facing_eye();
            billboard.with_lighting(false).with_shadows(false).with_light(None)
        };
        match &self.look {
            Look::Sprite(sprite) => {
                card(sprite.clone().held_at(((age - flight) / sprite.frames().1) as u32), self.size)
            }
            Look::Puff(color) => {
                let life = age / (flight + lingering);
                let opacity = 0.6 * (8.0 * life).min(1.0) * (1.0 - life).powf(1.5);
                card(Sprite::blur(32, *color).with_opacity(opacity), self.size * (0.7 + 1.8 * life)).blended()
            }
        }
    }
}

/// The distance, the angle round the upright axis, and the angle down from it.
fn spherical(point: Vec3) -> Vec3 {
    Vec3::new(point.length(), point.z.atan2(point.x), point.xz().length().atan2(point.y))
}

/// The share of the way that is left: the spring e'' + 4e' + 6e = 0, let go from rest.
fn left(time: f32) -> f32 {
    let (sine, cosine) = (SQRT_2 * time).sin_cos();
    (-2.0 * time).exp() * (cosine + SQRT_2 * sine)
}

fn time_to_come_within(share: f32) -> f32 {
    let halve = |(early, late): (f32, f32), _| {
        let middle = early.midpoint(late);
        if left(middle) > share { (middle, late) } else { (early, middle) }
    };
    (0..12).fold((0.0, FIRST_CROSSING), halve).1
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn the_easing_is_the_limit_of_small_steps_along_hermite_curves() {
        let (mut error, mut velocity, h) = (1.0_f32, 0.0, 1e-3_f32);
        for step in 1..=3000 {
            let (a, b) = (2.0 * error + velocity, -3.0 * error - 2.0 * velocity);
            error += velocity * h + b * h * h + a * h.powi(3);
            velocity += 2.0 * b * h + 3.0 * a * h * h;
            assert!((error - left(step as f32 * h)).abs() < 2e-3, "step {step}");
        }
        assert!(left(FIRST_CROSSING).abs() < 1e-4);
    }

    #[test]
    fn a_path_curves_round_the_centre_by_the_short_way() {
        let (from, to) = (vec3(-1.0, 0.0, 1.0), vec3(-1.0, 0.0, -1.0));
        let smoke = Smoke::new(from, to - from, 0.0);
        for (share, wanted) in [(0.0, from), (0.5, Vec3::NEG_X * SQRT_2), (1.0, to)] {
            assert!(smoke.on_the_way(to - from, share).abs_diff_eq(wanted, 1e-5), "{share}");
        }
        assert!(smoke.clone().about(from).on_the_way(Vec3::ONE, 0.5).abs_diff_eq(from + 0.5, 1e-5));
    }

    #[test]
    fn particles_are_out_from_the_start_and_stay_near_their_cone() {
        for time in [0.0, 3.3, 1e6] {
            let mut scene = Scene { time, ..Scene::new() };
            Smoke::new(vec3(50.0, 5.0, -20.0), Vec3::Y * 5.0, 2.0).add_to(&mut scene);
            assert!((40..90).contains(&scene.billboards.len()), "{}", scene.billboards.len());
            for offset in scene.billboards.iter().map(|particle| particle.foot - vec3(50.0, 5.0, -20.0)) {
                assert!((-0.01..5.2).contains(&offset.y) && offset.xz().length() < 0.4 * offset.y + 0.2, "{offset}");
            }
        }
    }
}
