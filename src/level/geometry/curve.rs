//! A curve of cubic Bezier segments, which can be followed at an even speed.

use glam::DVec3;

/// The lengths that are kept for each segment.
const SAMPLES: usize = 16;
/// Gauss-Legendre quadrature on 0 to 1: three places and their weights.
const QUADRATURE: [(f64, f64); 3] =
    [(0.112_701_665_379_258_3, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_334_620_741_7, 5.0 / 18.0)];

/// What a curve's points are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spline {
    /// An anchor, two handles, the next anchor, and so on.
    Bezier,
    /// It goes through them all, and works out its own handles.
    Smooth,
    Straight,
}

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    segments: Vec<[DVec3; 4]>,
    pub is_closed: bool,
    /// From the start to the end of each sample.
    lengths: Vec<f64>,
}

/// A place on a curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    pub point: DVec3,
    /// Of unit length.
    pub tangent: DVec3,
    pub distance: f64,
    /// The segments that it is past, and its share of the next.
    pub parameter: f64,
}

fn point_on([a, b, c, d]: [DVec3; 4], t: f64) -> DVec3 {
    let s = 1.0 - t;
    a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
}

fn velocity_on([a, b, c, d]: [DVec3; 4], t: f64) -> DVec3 {
    let s = 1.0 - t;
    3.0 * ((b - a) * (s * s) + (c - b) * (2.0 * s * t) + (d - c) * (t * t))
}

fn length_on(segment: [DVec3; 4], from: f64, to: f64) -> f64 {
    let speed = |(place, weight): (f64, f64)| weight * velocity_on(segment, from + (to - from) * place).length();
    QUADRATURE.into_iter().map(speed).sum::<f64>() * (to - from)
}

/// Segments through points, no two neighbours of which are the same. Points on a circle give that circle.
fn smooth_segments(points: &[DVec3], is_closed: bool) -> Vec<[DVec3; 4]> {
    let chords: Vec<_> = points.array_windows().map(|[from, to]| to - from).collect();
    let between = |before: DVec3, after: DVec3| {
        let along = before * after.length_squared() + after * before.length_squared();
        along.try_normalize().unwrap_or_else(|| after.normalize())
    };
    let mut tangents: Vec<_> = chords.array_windows().map(|&[before, after]| between(before, after)).collect();
    let (Some(&first), Some(&last)) = (chords.first(), chords.last()) else { return Vec::new() };
    let mirrored = |next: Option<&DVec3>, chord: DVec3| -next.unwrap_or(&chord.normalize()).reflect(chord.normalize());
    let ends = match is_closed {
        true => [between(last, first); 2],
        false => [mirrored(tangents.first(), first), mirrored(tangents.last(), last)],
    };
    tangents.insert(0, ends[0]);
    tangents.push(ends[1]);
    let segment = |(&[from, to], ends): (&[DVec3; 2], &[DVec3; 2])| {
        let handle = |it: DVec3| it * from.distance(to) / (1.5 + 1.5 * it.dot((to - from).normalize()).max(0.0));
        [from, from + handle(ends[0]), to - handle(ends[1]), to]
    };
    points.array_windows().zip(tangents.array_windows()).map(segment).collect()
}

impl Curve {
    pub const MOST_POINTS: usize = 10_000;

    /// One that is closed comes back to its first point. An error says what is wrong with the points.
    pub fn new(mut points: Vec<DVec3>, spline: Spline, is_closed: bool) -> Result<Self, String> {
        let count = points.len();
        if count > Self::MOST_POINTS {
            return Err(format!("a curve may have up to {} points", Self::MOST_POINTS));
        }
        points.extend(points.first().copied().filter(|_| is_closed));
        if spline != Spline::Bezier {
            points.dedup();
        }
        let mut segments = match spline {
            Spline::Bezier if points.len() % 3 != 1 || points.len() < 4 => {
                let counts = if is_closed { "that is closed has 3, 6, 9" } else { "has 4, 7, 10" };
                return Err(format!(
                    "a Bezier curve {counts} or more points, in steps of 3, and this has {count}; \
                     with `type = \"smooth\"` it goes through any number"
                ));
            }
            Spline::Bezier => points.array_windows().step_by(3).copied().collect(),
            Spline::Smooth => smooth_segments(&points, is_closed),
            Spline::Straight => {
                points.array_windows().map(|&[a, b]| [a, a.lerp(b, 1.0 / 3.0), a.lerp(b, 2.0 / 3.0), b]).collect()
            }
        };
        segments.retain(|segment| length_on(*segment, 0.0, 1.0) > 0.0);
        let (mut lengths, step) = (vec![0.0], 1.0 / SAMPLES as f64);
        for (&segment, sample) in segments.iter().flat_map(|it| (0..SAMPLES).map(move |sample| (it, sample as f64))) {
            lengths.push(lengths[lengths.len() - 1] + length_on(segment, sample * step, (sample + 1.0) * step));
        }
        match lengths[lengths.len() - 1] {
            1e-12..1e30 => Ok(Self { segments, is_closed, lengths }),
            _ => Err("a curve needs two points that are apart".to_owned()),
        }
    }

    pub fn length(&self) -> f64 {
        self.lengths[self.lengths.len() - 1]
    }

    /// The place that is so far from the start. A closed curve goes round again, and an open one stops at its ends.
    pub fn at(&self, distance: f64) -> Station {
        let distance =
            if self.is_closed { distance.rem_euclid(self.length()) } else { distance.clamp(0.0, self.length()) };
        let sample = self.lengths.partition_point(|&length| length <= distance).clamp(1, self.lengths.len() - 1) - 1;
        let (segment, start) = (self.segments[sample / SAMPLES], (sample % SAMPLES) as f64 / SAMPLES as f64);
        // Bisection, since Newton's method fails where a handle lies on its anchor and the speed is 0.
        let (mut low, mut high) = (start, start + 1.0 / SAMPLES as f64);
        for _ in 0..28 {
            let middle = low.midpoint(high);
            let is_short = self.lengths[sample] + length_on(segment, start, middle) < distance;
            (low, high) = if is_short { (middle, high) } else { (low, middle) };
        }
        let t = if distance == self.length() { 1.0 } else { low };
        Station { distance, ..self.station(sample / SAMPLES, t) }
    }

    /// The place that keeps step with one on another curve: segment for segment if they have as many, and else by length.
    pub fn abreast_of(&self, other: &Self, station: Station) -> Station {
        if self.segments.len() != other.segments.len() {
            return self.at(station.distance / other.length() * self.length());
        }
        let index = (station.parameter as usize).min(self.segments.len() - 1);
        self.station(index, station.parameter - index as f64)
    }

    fn station(&self, index: usize, t: f64) -> Station {
        let (segment, sample) = (self.segments[index], (t * SAMPLES as f64).floor());
        let beside = || velocity_on(segment, t + if t < 0.5 { 1e-4 } else { -1e-4 }).normalize_or(DVec3::X);
        Station {
            parameter: index as f64 + t,
            point: point_on(segment, t),
            tangent: velocity_on(segment, t).try_normalize().unwrap_or_else(beside),
            distance: self.lengths[index * SAMPLES + sample as usize] + length_on(segment, sample / SAMPLES as f64, t),
        }
    }

    /// Places from end to end, between which it turns by about `radians`. A corner has two, one for each tangent.
    pub fn stations(&self, radians: f64) -> Vec<Station> {
        let mut all: Vec<Station> = Vec::new();
        for (index, segment) in self.segments.iter().enumerate() {
            let legs: Vec<_> = segment.array_windows().filter_map(|[a, b]| (b - a).try_normalize()).collect();
            let turn: f64 = legs.array_windows().map(|[before, after]| before.angle_between(*after)).sum();
            let count = (turn / radians - 1e-3).ceil().max(1.0) as usize;
            let is_smooth = all.last().is_some_and(|last| last.tangent.dot(self.station(index, 0.0).tangent) > 0.9999);
            all.extend((usize::from(is_smooth)..=count).map(|step| self.station(index, step as f64 / count as f64)));
        }
        all
    }
}
