//! The minimum of irradiance, deringing and windows.

use std::f64::consts::PI;

use fastrand::Rng;
use shbake::glam::{DVec3, Vec3};
use shbake::sh::Window;
use shbake::{Adjustments, Layout, Lighting, Sh, Shape};

use super::reference::*;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        the_minimum_matches_a_dense_grid,
        symmetric_light_has_its_closed_form_minimum,
        deringing_just_reaches_zero,
        a_lone_light_keeps_its_peak,
        light_that_does_not_ring_is_untouched,
        a_window_scales_each_band_by_sinc4,
    ]
}

/// Each channel's lowest and highest irradiance on a dense grid.
pub fn grid_range(sh: &Sh) -> (Vec3, Vec3) {
    let values = directions(40_000).map(|n| sh.irradiance(n.as_vec3()));
    values.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), e| (low.min(e), high.max(e)))
}

fn the_minimum_matches_a_dense_grid() -> Outcome {
    let rng = &mut Rng::with_seed(1);
    for bands in (1..=8).chain([3; 16]) {
        let noise: Vec<_> = (0..bands * bands).map(|_| [0; 3].map(|_| rng.f32() - 0.5)).collect();
        for sh in [random_sh(rng.u64(..), bands), Sh::from_coefficients(&noise).unwrap()] {
            let (low, high) = grid_range(&sh);
            let above = (low - sh.min_irradiance()) / high.abs().max(low.abs());
            assert!(above.min_element() > -2e-7 && above.max_element() < 5e-4, "{bands}: {above}");
        }
    }
    Ok(())
}

/// Repeated eigenvalues and a linear band of zero are where the exact form divides by zero.
fn symmetric_light_has_its_closed_form_minimum() -> Outcome {
    for axis in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE] {
        let light = |direction| Sh::directional_light(direction, [1.0; 3], 3).unwrap();
        let cases = [
            (light(axis), -19.0 / 480.0),
            (light(axis) + light(-axis), 3.0 / 16.0),
            (light(axis) * -1.0, -17.0 / 16.0),
            (light(axis).with_bands(2).unwrap(), -0.25),
            (Sh::ambient([1.0; 3], 8).unwrap(), PI),
            (light(axis) * 0.0, 0.0),
        ];
        for (sh, expected) in cases {
            let error = (sh.min_irradiance().as_dvec3() - expected).abs();
            assert!(error.cmplt(DVec3::splat(5e-7)).all(), "{axis}, {expected}: {error}");
        }
    }
    Ok(())
}

fn deringing_just_reaches_zero() -> Outcome {
    for bands in 2..=8 {
        let lamp = Sh::directional_light([0.3, 0.5, -0.8], [30.0, 50.0, 0.0], bands).unwrap();
        let before = lamp + random_sh(bands as u64, bands) * 0.1;
        let mut after = before.clone();
        let factor = after.dering();
        let scale = |(i, c): (usize, &DVec3)| c * if i == 0 { 1.0 } else { f64::from(factor) };
        let expected: Rows = rows(&before).iter().enumerate().map(scale).collect();
        assert_close(&rows(&after), &expected, 1e-7, "one factor");
        let (low, high) = grid_range(&after);
        assert!((0.0..1e-4).contains(&(low / high).min_element()), "{bands} bands: {low}");
        assert_eq!(after.dering(), 1.0, "{bands} bands, a second time");
    }
    Ok(())
}

fn a_lone_light_keeps_its_peak() -> Outcome {
    let rng = &mut Rng::with_seed(2);
    for bands in [3, 3, 3, 3, 4, 5, 8] {
        let direction = random_direction(rng).as_vec3();
        let mut light = Sh::directional_light(direction, [1.0; 3], bands).unwrap();
        let factor = light.dering();
        // The mean is 1/4 and the dip −19/480, so the factor is 120/139.
        assert!(bands > 4 || (factor - 120.0 / 139.0).abs() < 1e-5, "{factor}");
        let peak = light.irradiance(direction).x;
        if bands == 5 {
            // The series peaks at 31/32 and dips to −1/32, which leaves no factor but 8/9.
            assert!((peak - 8.0 / 9.0).abs() < 1e-4, "{peak}");
        } else {
            assert!(peak >= 0.9, "{bands} bands: {peak}");
        }
        assert!(grid_range(&light).0.min_element() >= 0.0);
    }
    Ok(())
}

fn light_that_does_not_ring_is_untouched() -> Outcome {
    let mut adjustments = Adjustments::default();
    adjustments.dering = true;
    for bands in [1, 3, 7] {
        let sky = (random_sh(3, bands) + Sh::ambient([0.5; 3], 1).unwrap()).tinted([1.0, 0.0, 0.1]);
        let before = Lighting::new(sky, Shape::new(Layout::Panorama, 2, 1));
        let mut after = before.clone();
        assert!(!before.has_negative_irradiance());
        assert_eq!(adjustments.apply(&mut after).unwrap()[0].dering_factor, Some(1.0));
        assert_eq!(after, before);
    }
    let lamp = Sh::directional_light(Vec3::X, [0.0, 0.0, 1.0], 3).unwrap();
    assert!(Lighting::new(lamp, Shape::new(Layout::Panorama, 2, 1)).has_negative_irradiance());
    Ok(())
}

fn a_window_scales_each_band_by_sinc4() -> Outcome {
    let mut sh = random_sh(4, 6);
    assert_eq!(sh.window("4".parse().unwrap()).unwrap(), 4.0);
    let factors = [1.0, 64.0, 16.0, 64.0 / 81.0, 0.0, 0.0];
    let factor = |l: usize| if l == 0 { 1.0 } else { factors[l] / PI.powi(4) };
    let before = rows(&random_sh(4, 6));
    let expected: Rows = before.iter().enumerate().map(|(i, c)| c * factor(i.isqrt())).collect();
    assert_close(&rows(&sh), &expected, 1e-7, "a window of 4");
    for text in ["0", "-1", "nan", "inf", "auto", ""] {
        assert!(text.parse::<Window>().is_err(), "{text:?}");
    }
    Ok(())
}
