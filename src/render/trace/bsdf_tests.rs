//! The BSDF, integrated on the GPU in two ways: by its own samples, and over an even spread of directions.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::render::device::{Commands, Gpu};
use crate::render::shader::{Features, test_kernel};

const KERNEL: &str = "
#import shading/bsdf

struct Case {
    albedo: f32, roughness: f32, metallic: f32, f0: f32,
    transmission: f32, ior: f32, is_solid: u32, is_front: u32,
    clearcoat: f32, sheen: f32, cosine: f32, padding: f32,
}

struct Integrals {
    sampled: vec4f,
    evaluated: vec4f,
    totals: vec4f,
}

@group(0) @binding(30) var<storage, read> cases: array<Case>;
@group(0) @binding(31) var<storage, read_write> integrals: array<Integrals>;

// A workgroup takes a case, and each invocation a share of the directions.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let given = cases[group.x];
    var surface = matt_surface(vec3f(given.albedo));
    surface.roughness = given.roughness;
    surface.metallic = given.metallic;
    surface.f0 = vec3f(given.f0);
    surface.f90 = sign(given.f0);
    surface.transmission = given.transmission;
    surface.ior = given.ior;
    surface.is_solid = given.is_solid != 0u;
    surface.clearcoat = given.clearcoat;
    surface.clearcoat_roughness = given.roughness;
    surface.sheen = vec3f(given.sheen);
    surface.sheen_roughness = given.roughness;
    let normal = normalize(vec3f(1.0, 2.0, -3.0));
    let wo = basis_of(normal) * vec3f(sqrt(1.0 - given.cosine * given.cosine), 0.0, given.cosine);
    let bsdf = bsdf_of(surface, normal, wo, given.is_front != 0u);

    const COUNT = 16384u;
    var sums: Integrals;
    for (var index = lane; index < COUNT; index += 64u) {
        let u = vec3f((f32(index) + 0.5) / f32(COUNT), vec2f((index * vec2u(2654435769u, 1779033703u)) >> vec2u(8u)) / 16777216.0);
        let sample = sample_bsdf(bsdf, u);
        let z = 1.0 - 2.0 * u.x;
        let wi = basis_of(normal) * vec3f(in_disc(vec2f(1.0 - z * z, u.y)), z);
        sums.sampled += sample.weight.g * vec4f(sample.wi, 1.0);
        sums.evaluated += 4.0 * PI * evaluate_bsdf(bsdf, wi).g * vec4f(wi, 1.0);
        sums.totals += vec4f(sign(sample.weight.g), 4.0 * PI * bsdf_pdf(bsdf, wi), 0.0, 0.0);
    }
    let albedo = diffuse_albedo(bsdf) + specular_albedo(bsdf) + transmitted_albedo(bsdf);
    let share = 1.0 / f32(COUNT);
    integrals[group.x * 64u + lane] = Integrals(sums.sampled * share, sums.evaluated * share, vec4f(sums.totals.xy * share, albedo.g / 64.0, 0.0));
}
";

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
struct Case {
    albedo: f32,
    roughness: f32,
    metallic: f32,
    f0: f32,
    transmission: f32,
    ior: f32,
    is_solid: u32,
    is_front: u32,
    clearcoat: f32,
    sheen: f32,
    cosine: f32,
    padding: f32,
}

#[derive(Debug)]
struct Integrals {
    /// The mean direction of the scattered light, and its amount: by `sample_bsdf`, and by `evaluate_bsdf`.
    sampled: Vec4,
    evaluated: Vec4,
    /// The share of the samples that have a direction, and the integral of `bsdf_pdf`.
    valid: f32,
    density: f32,
    /// What the BSDF says that it scatters.
    albedo: f32,
}

fn cases() -> Vec<Case> {
    let matt = Case { albedo: 1.0, ior: 1.5, is_front: 1, ..Case::default() };
    let plastic = Case { f0: 0.04, ..matt };
    let glass = Case { transmission: 1.0, is_solid: 1, ..plastic };
    let white = [
        matt,
        plastic,
        Case { metallic: 1.0, ..plastic },
        Case { metallic: 0.5, f0: 0.3, ..plastic },
        Case { clearcoat: 1.0, ..plastic },
        Case { sheen: 1.0, ..plastic },
        glass,
        Case { is_front: 0, ..glass },
        Case { is_solid: 0, ..glass },
        Case { ior: 1.0, ..glass },
        Case { ior: 2.42, is_front: 0, transmission: 0.6, metallic: 0.2, clearcoat: 0.5, sheen: 0.5, ..glass },
    ];
    let surfaces = white.into_iter().chain([Case { albedo: 0.3, metallic: 0.7, clearcoat: 0.5, ..plastic }]);
    let surfaces = surfaces.flat_map(|case| [0.0, 0.25, 0.6, 1.0].map(|roughness| Case { roughness, ..case }));
    surfaces.flat_map(|case| [1.0, 0.6, 0.1].map(|cosine| Case { cosine, ..case })).collect()
}

fn integrate(cases: &[Case]) -> Vec<Integrals> {
    let mut gpu = Gpu::new(None).unwrap();
    let source = wgpu::ShaderSource::Wgsl(test_kernel(KERNEL, Features::OF_PBR, gpu.target()).into());
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let size = cases.len() * size_of::<[[Vec4; 3]; 64]>();
    let (input, output) = (gpu.storage("cases", size_of_val(cases)), gpu.storage("integrals", size));
    let entries = [(30, &input), (31, &output)]
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    let layout = &pipeline.get_bind_group_layout(0);
    let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    let readback = gpu.readback("integrals", size);

    let mut commands = Commands::new(&mut gpu);
    commands.write(&input, cases);
    let mut pass = commands.encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(cases.len() as u32, 1, 1);
    drop(pass);
    commands.download(&output, &readback);
    let submission = commands.submit();
    let shares: Vec<[Vec4; 3]> = gpu.read(&readback, &submission, bytemuck::pod_collect_to_vec).unwrap();
    let sum = |shares: &[[Vec4; 3]]| {
        let [sampled, evaluated, totals] = [0, 1, 2].map(|field| shares.iter().map(|share| share[field]).sum::<Vec4>());
        Integrals { sampled, evaluated, valid: totals.x, density: totals.y, albedo: totals.z }
    };
    shares.chunks(64).map(sum).collect()
}

/// Asserts that no case that is `wanted` has an `error` over the tolerance.
#[track_caller]
fn assert_within(tolerance: f32, wanted: fn(&Case) -> bool, error: fn(&Integrals) -> f32) {
    static ALL: LazyLock<Vec<(Case, Integrals)>> =
        LazyLock::new(|| cases().into_iter().zip(integrate(&cases())).collect());
    let chosen: Vec<_> = ALL.iter().filter(|(case, _)| wanted(case)).collect();
    let is_good = |integrals| error(integrals).abs() <= tolerance;
    let failed: Vec<_> =
        chosen.iter().filter(|(_, integrals)| !is_good(integrals)).map(|it| format!("{it:?}\n")).collect();
    assert!(!chosen.is_empty() && failed.is_empty(), "{}", failed.concat());
}

/// Whether an even spread of directions is fine enough for its lobes.
fn is_wide(case: &Case) -> bool {
    case.roughness > 0.5 && case.ior > 1.0
}

#[test]
fn a_white_surface_vanishes_in_a_white_furnace() {
    assert_within(0.02, |case| case.albedo == 1.0, |integrals| integrals.sampled.w - 1.0);
}

#[test]
fn the_albedos_are_those_of_the_lobes() {
    assert_within(0.02, |_| true, |integrals| integrals.sampled.w - integrals.albedo);
}

#[test]
fn samples_go_where_the_bsdf_sends_light() {
    assert_within(0.015, is_wide, |integrals| integrals.sampled.distance(integrals.evaluated));
}

#[test]
fn the_density_is_that_of_the_samples() {
    assert_within(0.015, is_wide, |integrals| integrals.valid - integrals.density);
}

#[test]
fn a_surface_with_no_highlight_is_lamberts() {
    const MEAN_DIRECTION: Vec3 = Vec3::new(0.178_174, 0.356_348, -0.534_522);
    assert_within(1e-3, |case| case.f0 == 0.0, |integrals| integrals.sampled.distance(MEAN_DIRECTION.extend(1.0)));
}
