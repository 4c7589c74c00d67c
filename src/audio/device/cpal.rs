//! The system's default device, through cpal.

use std::error::Error;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

use crate::audio::output::Output;

const POLL: Duration = Duration::from_millis(50);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) struct Stream {
    stream: cpal::Stream,
    errors: Receiver<cpal::Error>,
}

impl Stream {
    pub fn open(output: &Arc<Mutex<Output>>) -> Result<Self> {
        let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
        let config = device.default_output_config()?;
        match config.sample_format() {
            SampleFormat::I16 => Self::of::<i16>(&device, config.into(), output.clone()),
            SampleFormat::I32 => Self::of::<i32>(&device, config.into(), output.clone()),
            _ => Self::of::<f32>(&device, config.into(), output.clone()),
        }
    }

    fn of<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: StreamConfig,
        output: Arc<Mutex<Output>>,
    ) -> Result<Self> {
        output.lock().unwrap_or_else(PoisonError::into_inner).set_sample_rate(config.sample_rate);
        let (channels, mut mixed) = (config.channels, Vec::new());
        let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
            mixed.resize(samples.len(), 0.0);
            output.lock().unwrap_or_else(PoisonError::into_inner).fill(&mut mixed, channels);
            samples.iter_mut().zip(&mixed).for_each(|(sample, &mixed)| *sample = T::from_sample(mixed));
        };
        let (sender, errors) = mpsc::channel();
        let report = move |error: cpal::Error| {
            // The stream goes on after these.
            if !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied) {
                let _ = sender.send(error);
            }
        };
        Ok(Self { stream: device.build_output_stream(config, fill, report, None)?, errors })
    }

    pub fn play_while(self, is_wanted: impl Fn() -> bool) -> Result<()> {
        self.stream.play()?;
        while is_wanted() {
            match self.errors.recv_timeout(POLL) {
                Ok(error) => return Err(error.into()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err("the sound device has gone".into()),
            }
        }
        Ok(())
    }
}
