//! Frames of a level or a game, rendered offscreen.

use std::path::Path;

use glyphray::glam::UVec2;
use glyphray::{Engine, Grid, GridFormat, Picture, Profile, Renderer, Scene, Screen, View};

use crate::Result;
use crate::args::Options;
use crate::games::{self, BuiltIn};
use crate::subject::{self, Subject};

const STILL_SAMPLES: u32 = 4;

enum Source {
    Level(Box<Subject>, Box<Scene>),
    Game(Box<Engine<BuiltIn>>),
}

pub struct Job<'a> {
    pub renderer: Renderer,
    pub screen: Screen,
    source: Source,
    options: &'a Options,
}

impl<'a> Job<'a> {
    /// `screen_for` is given the cells that would show all of a flat input.
    pub fn new(
        input: Option<&Path>,
        options: &'a Options,
        screen_for: impl Fn(Option<UVec2>) -> Screen,
    ) -> Result<Self> {
        if let Some(name) = input.filter(|input| games::is_named_by(input)) {
            let game = BuiltIn::new(name, options);
            let screen = screen_for(Some(game.cells));
            let source = Source::Game(Box::new(Engine::new(game, screen)));
            return Ok(Self { renderer: options.renderer()?, screen, source, options });
        }
        let (loaded, renderer) = subject::load_with_renderer(input, options)?;
        let flat_size = loaded.level.canvas.filter(|_| loaded.level.background.is_some());
        let screen = screen_for(flat_size.map(|size| size.with_y(size.y.div_ceil(2))));
        let mut subject = Subject::new(loaded.level, options, screen.aspect());
        screen.grid.into_iter().for_each(|format| subject.suit(format));
        Ok(Self { renderer, screen, source: Source::Level(Box::new(subject), Box::default()), options })
    }

    pub fn format(&self) -> GridFormat {
        self.screen.grid.expect("only a still is made of plain pixels")
    }

    pub fn moves(&self) -> bool {
        match &self.source {
            Source::Level(subject, _) => subject.is_animated() || subject.orbit != 0.0,
            Source::Game(_) => true,
        }
    }

    /// Makes the eye circle a level at `speed`, if neither the level nor a flag says how it should.
    pub fn orbit_by_default(&mut self, speed: f64) {
        if let Source::Level(subject, _) = &mut self.source
            && self.options.orbit.is_none()
            && subject.orbit == 0.0
        {
            subject.orbit = speed;
        }
    }

    /// Hands over what frame `index` shows. A game cannot go back, so it then stays as it is.
    fn with_frame<T>(
        &mut self,
        index: u32,
        usual_samples: u32,
        render: impl FnOnce(&mut Renderer, &Scene, &View, Option<&Grid>) -> T,
    ) -> T {
        let elapsed = f64::from(index) / self.options.fps();
        match &mut self.source {
            Source::Level(subject, scene) => {
                let time = self.options.time + elapsed;
                let camera = subject.camera_at(time);
                scene.clear();
                subject.level.add_to(scene, camera, time);
                let view = subject.view(camera, self.options, self.screen, usual_samples);
                render(&mut self.renderer, scene, &view, None)
            }
            Source::Game(engine) => {
                engine.tick([], elapsed);
                let frame = engine.frame();
                render(&mut self.renderer, frame.scene, &frame.view, Some(frame.overlay))
            }
        }
    }

    fn submit(&mut self, index: u32, usual_samples: u32) -> Result {
        let format = self.format();
        Ok(self.with_frame(index, usual_samples, |renderer, scene, view, overlay| {
            renderer.submit(scene, view, format, overlay)
        })?)
    }

    fn receive(&mut self) -> Result<Grid> {
        Ok(self.renderer.receive()?.expect("a grid was submitted"))
    }

    pub fn still(&mut self) -> Result<Grid> {
        self.submit(0, STILL_SAMPLES)?;
        self.receive()
    }

    pub fn pixels(&mut self) -> Result<Picture> {
        let size = self.screen.pixels;
        Ok(self.with_frame(0, STILL_SAMPLES, |renderer, scene, view, _| {
            renderer.render_pixels(scene, view, size.x, size.y)
        })?)
    }

    pub fn profile(&mut self, index: u32) -> Result<Profile> {
        let format = self.format();
        Ok(self.with_frame(index, 1, |renderer, scene, view, _| renderer.profile(scene, view, format))?)
    }

    /// Hands each frame to `take` while the GPU works on the next.
    pub fn animate(&mut self, frames: u32, mut take: impl FnMut(u32, &Grid) -> Result) -> Result {
        for index in 0..=frames {
            if index < frames {
                self.submit(index, 1)?;
            }
            if index > 0 {
                take(index - 1, &self.receive()?)?;
            }
        }
        Ok(())
    }
}
