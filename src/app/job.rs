//! Frames of a level or a game, rendered offscreen.

use glam::{UVec2, Vec2};

use crate::app::Result;
use crate::app::lighting::TracedExport;
use crate::app::options::Options;
use crate::app::progress::Progress;
use crate::app::request::{Opened, Request};
use crate::app::viewed_level::{STEPS_AT_A_TIME, ViewedLevel};
use crate::app::viewer::Viewer;
use crate::engine::{Engine, Game, Screen, Step};
use crate::grid::{Grid, GridFormat};
use crate::render::{Profile, RenderError, Renderer};
use crate::scene::{HdrPicture, Picture, Scene, View};

pub const STILL_SAMPLES: u32 = 4;
const PAINTED_CELL_HEIGHT: u32 = 16;

enum Source {
    Level(Box<ViewedLevel>, Box<Scene>),
    /// With the time that it has been played to.
    Game(Box<Engine<Box<dyn Game>>>, f64),
}

pub struct Job<'a> {
    pub renderer: &'a mut Renderer,
    pub screen: Screen,
    /// The seconds of a replay that are left after `--time`.
    pub replay_seconds: Option<f64>,
    /// Frames for each second of the input's own time.
    pub pace: f64,
    export: Option<TracedExport>,
    /// It has the export's signals.
    progress: Progress,
    source: Source,
    options: &'a Options,
}

impl<'a> Job<'a> {
    /// `screen_for` is given the cells that would show all of a flat input.
    /// A screen of pixels that has cells too is a terminal's, and is trimmed to a picture as one of cells is.
    pub fn new(
        request: Request<'a>,
        opened: Opened,
        renderer: &'a mut Renderer,
        screen_for: impl Fn(Option<UVec2>) -> Screen,
    ) -> Result<Self> {
        let (options, replay) = (request.options, request.replay()?);
        let replay_seconds = replay.as_ref().map(|replay| replay.seconds() - options.time);
        renderer.forget_screen();
        let screen = screen_for(match &opened {
            Opened::Game(_, cells) => *cells,
            Opened::Level(loaded) => {
                let flat_size = loaded.level.canvas.filter(|_| loaded.level.background.is_some());
                flat_size.map(|size| size.with_y(size.y.div_ceil(2)))
            }
        });
        let screen = match &opened {
            Opened::Level(loaded) if !options.stretch => {
                loaded.level.frames.first().map_or(screen, |(picture, _)| match screen.cells {
                    UVec2::ZERO => screen,
                    _ => trimmed(screen, picture.width() as f32 / picture.height() as f32),
                })
            }
            _ => screen,
        };
        let is_replay = replay.is_some();
        let play = |game| {
            let engine = Engine::new(game, screen);
            Source::Game(Box::new(if let Some(replay) = replay { engine.replaying(replay) } else { engine }), 0.0)
        };
        let source = match opened {
            Opened::Game(game, _) => play(game),
            Opened::Level(loaded) if is_replay => {
                let mut viewer = Viewer::new(*loaded, request, renderer.adapter(), 0.0);
                viewer.viewed.lightmap.bake_now(renderer)?;
                play(Box::new(viewer))
            }
            Opened::Level(loaded) => {
                let mut viewed = ViewedLevel::new(loaded.level, options, screen.aspect());
                viewed.find_lightmap(request.input, options);
                viewed.start(request.path(), options, screen.aspect());
                viewed.suit(options, screen, viewed.camera);
                viewed.prepare(renderer, options, false)?;
                Source::Level(Box::new(viewed), Box::default())
            }
        };
        let progress = Progress::new(false);
        Ok(Self { renderer, screen, replay_seconds, pace: options.fps(), export: None, progress, source, options })
    }

    /// Gives path-traced frames the samples that an export of so many calls for, and reports on them as they are added.
    pub fn export(&mut self, frames: u32, progress: &Progress) {
        self.export = Some(TracedExport::new(frames, self.options, progress.clone()));
        self.progress = progress.silent();
    }

    pub fn format(&self) -> GridFormat {
        self.screen.grid.expect("the output is of cells")
    }

    pub fn moves(&self) -> bool {
        match &self.source {
            Source::Level(viewed, _) => viewed.is_animated() || viewed.orbit != 0.0,
            Source::Game(..) => true,
        }
    }

    fn viewed(&self) -> Option<&ViewedLevel> {
        if let Source::Level(viewed, _) = &self.source { Some(viewed) } else { None }
    }

    /// Degrees a second.
    pub fn orbit(&self) -> f64 {
        self.viewed().filter(|viewed| !viewed.is_flat()).map_or(0.0, |viewed| viewed.orbit)
    }

    /// The seconds after which a model's animation or a picture's starts again.
    pub fn period(&self) -> Option<f64> {
        self.viewed()?.period()
    }

    /// Makes the eye circle at `speed`, with all of a model in view. Says whether there is an eye.
    pub fn turn_table(&mut self, speed: f64) -> bool {
        let Source::Level(viewed, _) = &mut self.source else { return false };
        viewed.frame_all_round(self.options, self.screen.aspect());
        viewed.orbit = speed;
        !viewed.is_flat()
    }

    /// Makes the screen no larger than a logo needs.
    pub fn crop(&mut self) {
        let Source::Level(viewed, _) = &mut self.source else { return };
        viewed.drawing = crate::scene::Drawing::Lettering;
        viewed.crop(|aspect| {
            self.screen = trimmed(self.screen, aspect);
            self.screen.aspect()
        });
        viewed.suit(self.options, self.screen, viewed.camera);
    }

    /// Makes the eye circle a level at `speed`, if neither the level nor a flag says how it should.
    pub fn orbit_by_default(&mut self, speed: f64) {
        if let Source::Level(viewed, _) = &mut self.source
            && self.options.camera.orbit.is_none()
            && viewed.orbit == 0.0
        {
            viewed.orbit = speed;
        }
    }

    /// Takes every step up to `time`. A simulation that has passed it starts again, and a game stays as it is.
    fn simulate_to(&mut self, time: f64, progress: &Progress) -> Result {
        let (engine, reached) = match &mut self.source {
            Source::Level(viewed, _) => return viewed.simulate_to(self.renderer, time, progress),
            Source::Game(engine, reached) => (engine, reached),
        };
        let start = *reached;
        while *reached < time {
            *reached = time.min(*reached + STEPS_AT_A_TIME as f64 / Step::RATE);
            engine.tick_with(self.renderer, [], *reached);
            if *reached < time {
                self.renderer.simulate(engine.scene())?;
            }
            progress.report("simulating", (*reached - start) / (time - start))?;
        }
        Ok(())
    }

    /// Hands over what frame `index` shows.
    fn with_frame<T>(
        &mut self,
        index: u32,
        usual_samples: u32,
        render: impl FnOnce(&mut Renderer, &Scene, &View, Option<&Grid>) -> std::result::Result<T, RenderError>,
    ) -> Result<T> {
        let time = self.options.time + f64::from(index) / self.pace;
        let progress = if index == 0 { self.progress.prelude() } else { self.progress.clone() };
        self.simulate_to(time, &progress)?;
        // Its bar goes with it.
        drop(progress);
        let mut labels = Grid::default();
        let (scene, mut view, overlay) = match &mut self.source {
            Source::Level(viewed, scene) => {
                let camera = viewed.camera_at(time);
                scene.clear();
                viewed.add_to(scene, camera, time);
                let mut view = viewed.view(camera, self.options, self.screen, usual_samples);
                // The cells were trimmed to the picture, and what is left over is less than one.
                view.stretches |= self.screen.grid.is_some();
                if self.options.inspection.axis && !viewed.is_flat() {
                    labels = Grid::new(self.screen.cells.x, self.screen.cells.y);
                    viewed.label_axes(&mut labels, camera, self.screen);
                }
                (&**scene, view, Some(&labels))
            }
            Source::Game(engine, _) => {
                let frame = engine.frame();
                let view = frame.view.with_samples(self.options.samples.unwrap_or(usual_samples));
                (frame.scene, view, Some(frame.overlay))
            }
        };
        // The frames after the first go on from its settled light.
        (view.denoises, view.stands_alone) = (self.options.denoise, index == 0);
        if let Some(export) = &self.export {
            view = export.all_but_last_slice(self.renderer, scene, view, self.screen, index)?;
        }
        Ok(render(self.renderer, scene, &view, overlay)?)
    }

    fn submit(&mut self, index: u32, usual_samples: u32, budget: Option<u32>) -> Result {
        let format = self.format().with_budget(budget);
        self.with_frame(index, usual_samples, |renderer, scene, view, overlay| {
            renderer.submit(scene, view, format, overlay)
        })
    }

    fn budget(&self) -> Option<u32> {
        self.options.bandwidth.map(|rate| (rate / self.options.fps()) as u32)
    }

    pub fn profile(&mut self, index: u32) -> Result<Profile> {
        let format = self.format().with_budget(self.budget());
        self.with_frame(index, 1, |renderer, scene, view, _| renderer.profile(scene, view, format))
    }

    /// The first frame, before the tone map.
    pub fn radiance(&mut self) -> Result<HdrPicture> {
        let size = self.screen.pixels;
        self.with_frame(0, STILL_SAMPLES, |renderer, scene, view, _| renderer.render_hdr(scene, view, size.x, size.y))
    }

    /// Hands each grid to `take` while the GPU works on the next.
    pub fn animate(
        &mut self,
        frames: u32,
        samples: u32,
        mut take: impl FnMut(&mut Renderer, u32, &Grid) -> Result,
    ) -> Result {
        for index in 0..=frames {
            if index < frames {
                self.submit(index, samples, self.budget().filter(|_| frames > 1))?;
            }
            if index > 0 {
                let grid = self.renderer.receive()?.expect("a grid was submitted");
                take(self.renderer, index - 1, &grid)?;
            }
        }
        Ok(())
    }

    fn painted_cell(format: GridFormat) -> UVec2 {
        UVec2::new((PAINTED_CELL_HEIGHT as f32 * format.cell_aspect).round() as u32, PAINTED_CELL_HEIGHT)
    }

    /// That of each picture of [`Self::film`].
    pub fn picture_size(&self) -> UVec2 {
        self.screen.grid.map_or(self.screen.pixels, |format| self.screen.cells * Self::painted_cell(format))
    }

    /// The first frame, as [`Self::film`] gives it.
    pub fn still(&mut self) -> Result<Picture> {
        let mut still = None;
        self.film(1, STILL_SAMPLES, |_, picture| {
            still = Some(picture.clone());
            Ok(())
        })?;
        Ok(still.expect("there was a frame"))
    }

    /// Hands each frame to `take` as pixels: the picture's own, or its cells painted.
    pub fn film(&mut self, frames: u32, samples: u32, mut take: impl FnMut(u32, &Picture) -> Result) -> Result {
        if let Some(cell) = self.screen.grid.map(Self::painted_cell) {
            return self
                .animate(frames, samples, |renderer, index, grid| take(index, &renderer.paint(grid, cell.x, cell.y)?));
        }
        let size = self.screen.pixels;
        (0..frames).try_for_each(|index| {
            let render = |renderer: &mut Renderer, scene: &Scene, view: &View, _: Option<&Grid>| {
                renderer.next_pixels(scene, view, size)
            };
            take(index, &self.with_frame(index, samples, render)?)
        })
    }
}

/// The screen without the rows or the columns that something of this `aspect` would leave empty.
fn trimmed(screen: Screen, aspect: f32) -> Screen {
    let wider = aspect / screen.aspect();
    let trim = |size: UVec2| {
        (size.as_vec2() * Vec2::new(wider, wider.recip()).min(Vec2::ONE)).round().as_uvec2().max(UVec2::ONE)
    };
    match screen.grid {
        Some(format) => {
            Screen::of_cells(GridFormat { columns: trim(screen.cells).x, rows: trim(screen.cells).y, ..format })
        }
        None => Screen { pixels: trim(screen.pixels), ..screen },
    }
}
