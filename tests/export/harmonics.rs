//! Coefficients as values.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use shbake::glam::{DMat3, DQuat, DVec3, Vec3};
use shbake::{Adjustments, ErrorKind, Layout, Sh};

use super::reference::*;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        all_64_basis_functions_are_orthonormal,
        evaluation_matches_the_textbook_basis,
        rotation_moves_the_light_at_every_band,
        a_yaw_of_90_moves_x_to_minus_z,
        adjustments_reach_suns,
        impossible_adjustments_change_nothing,
        arithmetic_is_linear_across_band_counts,
        a_directional_light_has_the_known_peak_and_dip,
        a_cone_matches_its_integral,
        the_dominant_light_is_found_over_ambient,
        nonlinear_l1_keeps_the_mean_and_the_peak,
    ]
}

fn all_64_basis_functions_are_orthonormal() -> Outcome {
    // Simpson's rule in z, and the midpoint rule around it, which is exact at these orders.
    let (steps, around) = (1000, 16);
    let mut gram = vec![[0.0; 64]; 64];
    for (step, turn) in (0..=steps).flat_map(|step| (0..around).map(move |turn| (step, turn))) {
        let z = 2.0 * f64::from(step) / f64::from(steps) - 1.0;
        let simpson = if step % steps == 0 { 1.0 } else { f64::from(2 + 2 * (step % 2)) };
        let weight = simpson * 2.0 / f64::from(3 * steps) * TAU / f64::from(around);
        let (sin, cos) = (TAU * f64::from(turn) / f64::from(around)).sin_cos();
        let direction = DVec3::new(cos, sin, 0.0) * (1.0 - z * z).sqrt() + DVec3::Z * z;
        let values = rows(&Sh::directional_light(direction.as_vec3(), [1.0; 3], 8).unwrap());
        for (row, first) in gram.iter_mut().zip(&values) {
            row.iter_mut()
                .zip(&values)
                .for_each(|(sum, second)| *sum += weight * first.x * second.x);
        }
    }
    for (i, row) in gram.iter().enumerate() {
        for (j, product) in row.iter().enumerate() {
            assert!((product - f64::from(i == j)).abs() < 1e-6, "<{i}, {j}> = {product}");
        }
    }
    Ok(())
}

fn evaluation_matches_the_textbook_basis() -> Outcome {
    for bands in 1..=8 {
        let sh = random_sh(1, bands);
        let sample = |f: &dyn Fn(DVec3) -> DVec3| directions(200).map(f).collect::<Rows>();
        let radiance = sample(&|d| sh.radiance(d.as_vec3() * 3.0).as_dvec3());
        assert_close(&radiance, &sample(&|d| series(&rows(&sh), d)), 2e-6, "radiance");
        let irradiance = sample(&|d| sh.irradiance(d.as_vec3()).as_dvec3());
        assert_close(&irradiance, &sample(&|d| diffuse(&rows(&sh), d) * PI), 1e-6, "irradiance");
    }
    Ok(())
}

pub fn euler([yaw, pitch, roll]: [f32; 3]) -> DMat3 {
    let radians = |degrees: f32| f64::from(degrees).to_radians();
    DMat3::from_rotation_y(radians(yaw))
        * DMat3::from_rotation_x(radians(pitch))
        * DMat3::from_rotation_z(radians(roll))
}

fn rotation_moves_the_light_at_every_band() -> Outcome {
    let rng = &mut Rng::with_seed(2);
    for bands in 1..=8 {
        let sh = random_sh(rng.u64(..), bands);
        let angles = [0; 3].map(|_| rng.f32() * 1000.0 - 500.0);
        let matrix = euler(angles);
        let before: Rows = directions(200).map(|d| series(&rows(&sh), d)).collect();
        let quaternion = DQuat::from_mat3(&matrix).as_quat() * 2.0;
        for rotated in [sh.rotated(angles), sh.rotated_by_quaternion(quaternion)] {
            let after: Rows =
                directions(200).map(|d| series(&rows(&rotated), matrix * d)).collect();
            assert_close(&after, &before, 1e-6, "rotated light");
        }
    }
    Ok(())
}

fn a_yaw_of_90_moves_x_to_minus_z() -> Outcome {
    let light = |direction| Sh::directional_light(direction, [1.0; 3], 3).unwrap();
    let turned = light(Vec3::X).rotated([90.0, 0.0, 0.0]);
    assert_close(&rows(&turned), &rows(&light(Vec3::NEG_Z)), 1e-7, "the turned light");
    assert_eq!(turned.coefficients()[3], [0.0; 3]);
    assert_eq!(random_sh(3, 8).rotated([360.0, 0.0, -720.0]), random_sh(3, 8));
    Ok(())
}

fn adjustments_reach_suns() -> Outcome {
    let mut adjustments = Adjustments::default();
    let mut adjusted = lighting(4, 2, Layout::Panorama);
    adjustments.apply(&mut adjusted).unwrap();
    assert_eq!(adjusted, lighting(4, 2, Layout::Panorama));

    (adjustments.exposure, adjustments.rotate) = (-2.0, [90.0, 0.0, 0.0]);
    assert_eq!(adjustments.apply(&mut adjusted).unwrap().len(), 2);
    let sun = adjusted.probes[0].sun.unwrap();
    assert_close(&widen(&[sun.direction]), &[DVec3::new(-0.64, 0.6, -0.48)], 1e-6, "the sun");
    assert_eq!(sun.irradiance, [2.0, 1.0, 0.5]);
    let seen = series(&rows(&adjusted.probes[1].sh), DVec3::NEG_Z);
    assert_close(&[seen * 4.0], &[series(&rows(&random_sh(1, 4)), DVec3::X)], 1e-5, "probe 1");
    Ok(())
}

fn impossible_adjustments_change_nothing() -> Outcome {
    let fails = |kind, change: fn(&mut Adjustments)| {
        let mut adjustments = Adjustments::default();
        change(&mut adjustments);
        let mut adjusted = lighting(4, 2, Layout::Panorama);
        assert_eq!(adjustments.apply(&mut adjusted).unwrap_err().kind(), kind);
        assert_eq!(adjusted, lighting(4, 2, Layout::Panorama));
    };
    fails(ErrorKind::NotFinite, |a| a.exposure = 200.0);
    fails(ErrorKind::NotFinite, |a| a.exposure = 125.5); // Only the sun overflows.
    fails(ErrorKind::InvalidArgument, |a| a.exposure = f32::NAN);
    fails(ErrorKind::InvalidArgument, |a| a.rotate[2] = f32::INFINITY);
    fails(ErrorKind::InvalidArgument, |a| a.window = "cmgen".parse().ok());
    fails(ErrorKind::InvalidArgument, |a| (a.window, a.dering) = ("5".parse().ok(), true));

    let mut stored = lighting(4, 2, Layout::Panorama);
    for bands in [0, 5] {
        assert_eq!(stored.truncate_bands(bands).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    stored.truncate_bands(2).unwrap();
    assert_eq!(stored, lighting(2, 2, Layout::Panorama));
    Ok(())
}

fn arithmetic_is_linear_across_band_counts() -> Outcome {
    let (a, b) = (random_sh(4, 2), random_sh(5, 5));
    let n = DVec3::new(0.36, -0.48, 0.8);
    let at = |sh: &Sh| series(&rows(sh), n);
    let actual = [
        at(&(&a + &b)),
        at(&(b.clone() + a.clone())),
        at(&(&a - &b)),
        at(&(a.clone() - b.clone())),
        at(&(&b * 3.0)),
        at(&a.lerp(&b, 0.25)),
        at(&b.tinted([1.0, 2.0, 0.0])),
        at(&b.convolved(&[1.0, 2.0 / 3.0, 0.25])),
        at(&a.with_bands(8).unwrap()),
    ];
    let expected = [
        at(&a) + at(&b),
        at(&a) + at(&b),
        at(&a) - at(&b),
        at(&a) - at(&b),
        at(&b) * 3.0,
        at(&a) * 0.75 + at(&b) * 0.25,
        at(&b) * DVec3::new(1.0, 2.0, 0.0),
        diffuse(&rows(&b)[..9], n),
        at(&a),
    ];
    assert_close(&actual, &expected, 1e-6, "arithmetic");
    Ok(())
}

fn a_directional_light_has_the_known_peak_and_dip() -> Outcome {
    // Three bands of max(t, 0) are 3/32 + t/2 + 15t²/32, which is lowest at t = −8/15.
    let direction = [1.0, 2.0, -3.0];
    let light = Sh::directional_light(direction, [1.0, 2.0, 4.0], 3).unwrap();
    let actual = [light.irradiance(direction), light.min_irradiance()].map(|v| v.as_dvec3());
    let expected = [17.0 / 16.0, -19.0 / 480.0].map(|e| DVec3::new(1.0, 2.0, 4.0) * e);
    assert_close(&actual, &expected, 2e-7, "a lone light");
    assert!(Sh::directional_light(direction, [1.0; 3], 9).is_err());
    Ok(())
}

fn a_cone_matches_its_integral() -> Outcome {
    let axis = DVec3::new(0.36, -0.48, 0.8);
    let (side, up) = axis.any_orthonormal_pair();
    for degrees in [0.25_f32, 20.0, 90.0, 180.0] {
        let (rings, around) = (500, 8);
        let step = f64::from(degrees).to_radians() / f64::from(rings);
        let mut expected = vec![DVec3::ZERO; 64];
        for (ring, turn) in (0..rings).flat_map(|ring| (0..around).map(move |turn| (ring, turn))) {
            let (sin, cos) = (step * (f64::from(ring) + 0.5)).sin_cos();
            let phi = TAU * f64::from(turn) / f64::from(around);
            let d = axis * cos + (side * phi.cos() + up * phi.sin()) * sin;
            let light = DVec3::new(1.0, 2.0, 3.0) * sin * step * TAU / f64::from(around);
            expected.iter_mut().enumerate().for_each(|(i, c)| *c += light * harmonic(i, d));
        }
        let cone = Sh::cone_light(axis.as_vec3(), degrees, [1.0, 2.0, 3.0], 8).unwrap();
        assert_close(&rows(&cone), &expected, 1e-5, "a cone");
    }
    assert!(Sh::cone_light(Vec3::Y, 181.0, [1.0; 3], 3).is_err());
    Ok(())
}

fn the_dominant_light_is_found_over_ambient() -> Outcome {
    let sky = Sh::ambient([0.2, 0.5, 1.0], 3).unwrap();
    assert_close(&[sky.radiance(Vec3::X).as_dvec3()], &[DVec3::new(0.2, 0.5, 1.0)], 1e-6, "sky");
    assert_eq!(sky.dominant_light(), None);
    assert_eq!(random_sh(6, 1).dominant_light(), None);
    assert_eq!((&sky * 0.0).dominant_light(), None);
    for bands in 2..=8 {
        let lamp = Sh::directional_light(sun().direction, sun().irradiance, bands).unwrap();
        let found = (sky.with_bands(bands).unwrap() + lamp).dominant_light().unwrap();
        let expected = widen(&[sun().direction, sun().irradiance]);
        assert_close(&widen(&[found.direction, found.irradiance]), &expected, 1e-6, "the light");
    }
    Ok(())
}

fn nonlinear_l1_keeps_the_mean_and_the_peak() -> Outcome {
    let lamp = Sh::directional_light(Vec3::Z, [1.0, 2.0, 0.0], 2).unwrap();
    let lit = [Vec3::Z, Vec3::NEG_Z].map(|n| lamp.irradiance_l1_nonlinear(n).as_dvec3());
    assert_close(&lit, &[DVec3::new(1.0, 2.0, 0.0), DVec3::ZERO], 1e-6, "a lone light");
    for sh in [lamp, random_sh(7, 3), random_sh(8, 1)] {
        let all: Rows =
            directions(4000).map(|n| sh.irradiance_l1_nonlinear(n.as_vec3()).into()).collect();
        assert!(all.iter().all(|e| e.min_element() >= 0.0));
        let mean = all.iter().sum::<DVec3>() / 4000.0;
        assert_close(&[mean], &[rows(&sh)[0] * PI.sqrt() / 2.0], 1e-4, "mean irradiance");
    }
    Ok(())
}
