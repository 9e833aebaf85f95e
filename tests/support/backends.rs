//! The three ways to run a kernel, and the check that each really took its own path.

use std::sync::OnceLock;

use shbake::{Backend, BakeOptions, Baked, Baker, Device, DeviceOptions, Environment, Report};

use super::{Outcome, Skip, Trial};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Cpu,
    Gpu,
    GpuNoSubgroups,
}

/// One test for each way, from a function of the way.
pub fn each_way(name: &str, test: impl Fn(Way) -> Outcome + Clone + Send + 'static) -> Vec<Trial> {
    let ways = [(Way::Cpu, "cpu"), (Way::Gpu, "gpu"), (Way::GpuNoSubgroups, "gpu_no_subgroups")];
    let trial = |(way, suffix): (Way, &str)| {
        let test = test.clone();
        super::trial(format!("{name}::{suffix}"), move || way.available().and_then(|()| test(way)))
    };
    ways.into_iter().map(trial).collect()
}

impl Way {
    pub fn available(self) -> Outcome {
        static FOUND: OnceLock<bool> = OnceLock::new();
        if self == Self::Cpu
            || *FOUND.get_or_init(|| !DeviceOptions::default().adapters().is_empty())
        {
            return Ok(());
        }
        Err(Skip::Missing("a GPU or a software Vulkan driver".into()))
    }

    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Cpu => &["--device", "cpu"],
            Self::Gpu => &["--device", "gpu"],
            Self::GpuNoSubgroups => &["--device", "gpu", "--no-subgroups"],
        }
    }

    /// A baker that all tests share, from their own threads.
    pub fn baker(self) -> &'static Baker {
        static BAKERS: [OnceLock<Baker>; 3] = [const { OnceLock::new() }; 3];
        BAKERS[self as usize].get_or_init(|| {
            let mut options = DeviceOptions::default();
            options.device = if self == Self::Cpu { Device::Cpu } else { Device::Gpu };
            options.no_subgroups = self == Self::GpuNoSubgroups;
            Baker::new(&options).unwrap()
        })
    }

    pub fn bake(self, environment: &Environment<'_>, bands: usize) -> Baked {
        let mut options = BakeOptions::default();
        options.bands = bands;
        let baked = self.baker().bake(environment, &options).unwrap();
        self.assert_ran(&baked.report);
        baked
    }

    pub fn assert_ran(self, report: &Report) {
        assert_eq!(matches!(report.backend, Backend::Cpu { .. }), self == Self::Cpu);
        self.assert_path(&report.backend.to_string());
    }

    /// `report` is what `-v` printed.
    pub fn assert_path(self, report: &str) {
        let size = std::env::var("SHBAKE_EXPECT_SUBGROUP_SIZE")
            .ok()
            .map(|size| size.parse::<u32>().unwrap());
        let expected = match (self, size) {
            (Self::Cpu, _) => "cpu: ".to_owned(),
            (Self::GpuNoSubgroups, _) | (Self::Gpu, Some(..8)) => {
                "reduces with shared memory".to_owned()
            }
            (Self::Gpu, Some(size)) => format!("reduces with subgroups of {size}"),
            (Self::Gpu, None) => "gpu: ".to_owned(),
        };
        assert!(report.contains(&expected), "expected {expected:?} in {report:?}");
    }
}

/// Lists functions of type `fn(Way) -> Outcome` as tests, once for each way.
macro_rules! every_way {
    ($($test:ident),* $(,)?) => {
        [$($crate::support::backends::each_way(concat!(module_path!(), "::", stringify!($test)), $test)),*]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
    };
}
pub(crate) use every_way;

/// As [`every_way`], for kernels that have only one path on the GPU.
macro_rules! both_devices {
    ($($test:ident),* $(,)?) => {{
        let mut trials = $crate::support::backends::every_way![$($test),*];
        trials.retain(|trial| !trial.name().ends_with("no_subgroups"));
        trials
    }};
}
pub(crate) use both_devices;
